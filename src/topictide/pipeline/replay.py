"""Bring the tracker's saved state up to date, from the stored posts and their stored groups."""

import numpy as np

from topictide import tracking
from topictide.pipeline.windows import counted_slots
from topictide.pipeline.workers import executors_for
from topictide.settings import Settings
from topictide.store.session import Session


def state_before(
    session: Session, settings: Settings, start: int, workers: int = 1
) -> tuple[tracking.TrackerState, int]:
    """Return the state before this time, and the time that the saved one had reached.

    The saved one is behind after a kill, and in a run that an earlier model made.
    """
    state, until = session.tracker.load()
    if until >= start:
        return state, until
    parameters = tracking.parameters_for(settings.granularity)
    with executors_for(settings, workers) as executors:
        for posts, terms in counted_slots(session, settings, until, start, executors):
            stored = np.array(session.results.groups_of_posts(posts.start, posts.end))
            merges = session.results.merges(posts.start, posts.end)
            state = tracking.replay_slot(
                state, terms, stored[:, 0], stored[:, 1], merges, parameters
            )
    return state, until
