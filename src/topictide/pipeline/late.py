"""Posts for slots that have closed. A few are filed under the stored chains; many reopen them."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from threadpoolctl import threadpool_limits

from topictide import tracking
from topictide.pipeline.embedding import of_late_posts
from topictide.pipeline.replay import state_before
from topictide.pipeline.single_texts import single_terms
from topictide.records import SENTIMENTS, SlotPosts
from topictide.settings import Settings
from topictide.slots import Calendar
from topictide.store.session import Session
from topictide.text.sentiment.classifier import classifier

_SEVERAL, _MANY, _A_BULK = 3, 25, 500  # posts
_CROWDED = 0.05  # of a slot's posts are late, so that they may well have stories of their own
_WORTH_IT = 0.1  # of the posts that would be modelled again are late


def first_to_reopen(session: Session, *, is_live: bool) -> int | None:
    """Return the slot from which the run should be modelled again, if the late posts are many.

    A live stream never stops bringing old posts, so there the work must be in proportion to them.
    """
    settings, sizes = session.settings, Counter(session.results.sizes())
    late = Counter(map(Calendar(settings.slot, settings.timezone).start, session.late.times()))
    enough = min(max(_WORTH_IT * sizes.total(), _SEVERAL), _MANY)
    if is_live:
        first, count, total = None, 0, 0
        for slot in sorted(late | sizes, reverse=True):
            count, total = count + late[slot], total + late[slot] + sizes[slot]
            if late[slot] and count >= max(enough, _WORTH_IT * total):
                first = slot
        return first
    if late.total() >= _A_BULK:
        return min(late)
    crowded = [slot for slot in late if late[slot] >= _CROWDED * (late[slot] + sizes[slot])]
    return min(crowded) if sum(late[slot] for slot in crowded) >= enough else None


def reopen(session: Session, start: int) -> None:
    """Leave all posts from `start` on waiting to be modelled. Call it inside a transaction."""
    session.late.admit_from(start)
    session.results.forget_from(start)
    session.tracker.forget_if_past(start)
    session.meta.put("pending", True)


def file(session: Session, workers: int) -> None:
    """Give each late post the chain and strand that it fits, of those in the closed slots."""
    if not (waiting := session.late.unfiled()):
        return
    settings = session.settings
    calendar = Calendar(settings.slot, settings.timezone)
    with threadpool_limits(1):
        assigner = _LateAssigner(session, settings, workers)
        with session.transaction():
            for (start, end), own in groupby(waiting, lambda row: calendar.bounds(row[0])):
                posts = session.posts.as_slot([key for _, key in own])
                session.late.file([*assigner.rows(start, end, posts)])
                session.late.recount(start, end)


class _LateAssigner:
    def __init__(self, session: Session, settings: Settings, workers: int) -> None:
        self._session, self._settings = session, settings
        self._parameters = tracking.parameters_for(settings.granularity)
        end = session.results.end_of_closed_slots()
        self._state = state_before(session, settings, end, workers)[0]
        self._boilerplate = session.tables.read("boilerplate")["segment"].to_list()

    def rows(self, start: int, end: int, posts: SlotPosts) -> Iterator[tuple[object, ...]]:
        texts, settings = posts.full_texts, self._settings
        terms = single_terms(
            texts, settings, self._boilerplate, of_late_posts(self._session, posts)
        )
        found = tracking.file(self._state, terms, self._parameters)
        groups = np.column_stack([found.chain, found.strand])[terms.document_of_post].tolist()
        # Identical texts in a slot have one story, and a repost is the commonest late post.
        copies = self._session.texts.groups_of_copies(texts, start, end)
        moods: list[str | None] = [None] * len(texts)
        if settings.sentiment:
            moods = [SENTIMENTS[at] for at in classifier(settings.sentiment_model).classify(texts)]
        for key, words, own, mood in zip(posts.keys, texts, groups, moods, strict=True):
            yield key, start, *(id if id > 0 else None for id in copies.get(words, own)), mood
