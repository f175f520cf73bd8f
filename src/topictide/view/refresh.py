"""Bring the stored view up to date, where writes have touched it, and open it for reading."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import starmap

from topictide.store.database import Database
from topictide.store.session import Session
from topictide.view.starmap import Starmap


def refresh(session: Session, spread: Starmap = starmap) -> None:
    """Every write ends with this. It is one transaction, or a part of the caller's."""
    if session.view.are_current():
        return
    # Readers have no use for these, and some are slow to import.
    from topictide.view import members, search, stories, strands, subjects
    from topictide.view.grouping import Grouping
    from topictide.view.reader import View

    with session.transaction():
        if not session.view.exist():
            session.view.create()
        search.catch_up(session, spread)
        old, new = Grouping.stored(session), Grouping.of_edits(session)
        session.meta.put("grouping", new)
        placed, view = members.place(session, old, new), View(session)
        # Other processes name strands while this one counts.
        described = strands.describing(view, placed.strands, spread)
        touched = members.recount(session, old, new, placed.since, spread)
        relabelled = stories.refresh(view, old, touched, spread)
        subjects.refresh(view, set(touched.stories))
        strands.refresh(View(session), placed, described, relabelled)
        session.view.mark_current()


@contextmanager
def reading(database: Database) -> Iterator[Session]:
    """Give the run with a view that is up to date.

    The stored one is not in an older format, nor during a write or after a kill. A reader then
    refreshes a private copy.
    """
    with database.reading(is_fit=lambda session: session.view.are_current()) as session:
        refresh(session)
        yield session
