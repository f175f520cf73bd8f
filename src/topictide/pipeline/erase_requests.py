"""Find the posts that a user wants erased, and have them taken out."""

from typing import Any

from topictide.errors import TopictideError
from topictide.pipeline import erasing
from topictide.settings import SettingError
from topictide.store.database import Database
from topictide.store.session import Session
from topictide.text.search.query import parse
from topictide.view import refresh, search
from topictide.view.arguments import key_of, listed, post_id


def erase(database: Database, ids: Any, author: Any, query: str | None) -> int:
    """Erase the posts that are named in any of these ways. Return how many, with their reposts."""
    ids = [post_id(id) for id in listed(ids)]
    authors = [] if author is None else listed(author)
    if not (ids or authors) and query is None:
        raise SettingError("give the ids of the posts to erase, --author or --search")
    with database.locked(), database.writing() as session:
        # The same command again finishes one that was stopped.
        count = len(session.erased.waiting())
        with session.transaction():
            keys = [key for id in ids for key in _with_id(session, str(database), id)]
            keys += [key for name in authors for key in _by_author(session, str(database), name)]
            keys += [] if query is None else _matching(session, query)
            count += erasing.enqueue(session, keys)
            session.erased.note_ids(ids)
        erasing.finish(session)
        if session.meta.get("unswept"):
            raise TopictideError(
                f"{database}: another program is reading it, so the erased text is still in its "
                "files; give this command again when that has ended"
            )
    return count


def _with_id(session: Session, run: str, id: str) -> list[int]:
    """A document's id stands for all its passages."""
    if session.settings.passages and (keys := session.erased.keys_of_passages(id)):
        return keys
    if session.erased.knows(id) and not session.texts.keys_of(id):
        return []
    return [key_of(session, run, id)]


def _by_author(session: Session, run: str, name: Any) -> list[int]:
    if not isinstance(name, str) or not name.strip("@ "):
        raise SettingError(f"--author takes a name, not {name!r:.60}")
    if not (keys := session.erased.keys_of_author(name)) and not session.erased.knows_author(name):
        raise TopictideError(
            f"{run} has no post by {name!r:.60}; `topictide export RUN posts` lists the authors"
        )
    session.erased.note_author(name)
    return keys


def _matching(session: Session, text: str) -> list[int]:
    if not (query := parse(text)).asks_for_a_word:
        raise TopictideError(f"the query {text!r:.60} needs a word that the posts to erase have")
    refresh.refresh(session)
    return search.matching_posts(session, query)["post"].to_list()
