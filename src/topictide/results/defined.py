"""The posts of a defined story. Only a post's own text decides, so what was found stays true."""

import logging
from typing import TYPE_CHECKING

from topictide.errors import TopictideError
from topictide.pipeline.edits import amending
from topictide.store.database import Database
from topictide.store.edits import Edit
from topictide.store.session import Session

if TYPE_CHECKING:
    from topictide.pipeline.watch import Audience


def matches(session: Session, definition: Edit) -> list[int]:
    """Return the stored keys of those that were found earlier, and of any since."""
    until, keys = session.edits.matches(definition.edit)
    for later, texts in session.texts.after(until):
        keys += [later[place] for place in matching(definition, texts)]
    return keys


def matching(definition: Edit, texts: list[str]) -> list[int]:
    """Return the places of the texts that match the query, or are like the examples."""
    from topictide.results import likeness, search

    found: set[int] = set()
    if definition.query is not None:
        found.update(search.posts.matching(texts, search.parse(definition.query))["text"])
    if profile := definition.profile:
        found.update((likeness.scores(profile, texts) >= profile.least).nonzero()[0].tolist())
    return sorted(found)


def catch_up(database: Database) -> None:
    """Look through new posts once, or every reader would have to."""
    with database.reading() as session:
        last = session.texts.last_key()
        found = {
            edit.edit: matches(session, edit)
            for edit in session.edits.in_force()
            if edit.action == "define" and session.edits.matches(edit.edit)[0] < last
        }
    if not found:
        return
    try:
        with amending(database) as session:
            for edit, keys in found.items():
                session.edits.keep_matches(edit, last, keys)
    except TopictideError as error:
        logging.getLogger("topictide").warning(f"defined stories will be slower to read: {error}")


class CatchingUp:
    """Passes on what `watch` says, and catches up whenever a slot has closed."""

    def __init__(self, database: Database, audience: "Audience") -> None:
        self._database, self._audience = database, audience
        self.started, self.skipped = audience.started, audience.skipped

    def closed(self, start: int, end: int) -> None:
        catch_up(self._database)
        self._audience.closed(start, end)
