"""Check an edit against the stories as they are, and add it to the log."""

import logging
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import polars as pl
from msgspec.structs import replace

from topictide.errors import TopictideError
from topictide.pipeline import carrying, edits
from topictide.pipeline.arrangement import Arrangement
from topictide.results import search
from topictide.results.stories import Stories
from topictide.settings import checked, whole_number
from topictide.store.database import Database
from topictide.store.edits import Edit
from topictide.store.session import Session

_ID = partial(whole_number, low=0, high=2**62)


def merge(database: Database, wanted: Any) -> Edit:
    """The first story leads."""

    def edit(stories: Stories) -> Edit:
        ids = [stories.find(story) for story in listed(wanted)]
        if len(ids) < 2:
            raise TopictideError("give two or more stories to merge")
        if twice := [id for place, id in enumerate(ids) if id in ids[:place]]:
            raise TopictideError(f"story {twice[0]} can't be merged with itself")
        if defined := stories.defined.intersection(ids):
            raise TopictideError(
                f"story {min(defined)} is a defined one, which may share posts with others and so "
                "can't be merged; define a wider one with OR"
            )
        if (hidden := stories.hidden.intersection(ids)) and len(hidden) < len(ids):
            logging.getLogger("topictide").warning(
                f"story {min(hidden)} is hidden, so the merged story is hidden too"
            )
        return Edit("merge", stories=ids)

    return _make(database, edit)


def split(database: Database, wanted: Any) -> Edit:
    def edit(stories: Stories) -> Edit:
        ids = sorted({strand_id(strand) for strand in listed(wanted)})
        if not ids:
            raise TopictideError("give one or more strands to split off")
        require_strands(stories, ids)
        rows = stories.with_home(stories.session.tables.read("strand_counts", strand=ids))
        for story in rows["story"].drop_nulls().unique().sort():
            stories.require_shown(story)
        return Edit("split", strands=ids)

    return _make(database, edit)


def hide(database: Database, wanted: Any) -> Edit:
    def edit(stories: Stories) -> Edit:
        ids = list(dict.fromkeys(stories.find(story) for story in listed(wanted)))
        if not ids:
            raise TopictideError("give one or more stories to hide")
        if stories.hidden.issuperset(ids):
            raise TopictideError(f"story {ids[0]} is hidden already")
        # An open slot is modelled again, and its posts may then go to other stories.
        own = stories.read("places", [id for id in ids if id not in stories.defined])
        unsettled = stories.placed(own).filter(pl.col("place") >= stories.first_partial)
        return Edit("hide", stories=ids, posts=unsettled["post"].sort().to_list())

    return _make(database, edit)


def exclude(database: Database, wanted: Any) -> Edit:
    def edit(stories: Stories) -> Edit:
        posts = _posts(stories, wanted)
        if not posts:
            raise TopictideError("give the ids of one or more posts to exclude")
        if stories.of_posts(list(posts.values())).is_empty():
            raise TopictideError(f"post {next(iter(posts))!r} is in no story")
        return Edit("exclude", posts=list(posts.values()), ids=list(posts))

    return _make(database, edit)


def define(database: Database, label: str, query: str | None, like: Any) -> Edit:
    label = edits.as_label(label)
    with database.reading() as session:
        stories = Stories(session, str(database))
        _require_new_label(stories, label)
        examples, profile = _posts(stories, () if like is None else like), None
        if query is None and not examples:
            raise TopictideError("give --query, --like or both, to say which posts the story holds")
        keys, until, suggested = set[int](), session.texts.last_key(), []
        if query is not None:
            parsed = search.parse(query)
            if not parsed.asks_for_a_word:
                raise TopictideError(f"the query {query!r:.60} is empty: give a word to look for")
            query = query.encode(errors="replace").decode()
            keys.update(search.matching_posts(session, parsed)["post"])
        if examples:
            from topictide.results.edits.examples import learn

            profile, alike = learn(stories, list(examples.values()))
            keys.update(alike)
        else:
            from topictide.results.edits.widening import suggestions

            suggested = suggestions(session, sorted(keys), stories.posts)
    edit = Edit("define", [], [], list(examples.values()), list(examples), label, query, suggested)
    with edits.amending(database) as session:
        edit = session.edits.add(replace(edit, profile=profile))
        session.edits.keep_matches(edit.edit, until, sorted(keys))
    return edit


def undo(database: Database, number: Any) -> Edit:
    number = None if number is None else checked("edit", number, _ID)
    with edits.amending(database) as session:
        in_force = {edit.edit: edit for edit in session.edits.in_force()}
        if not in_force:
            raise TopictideError(f"{database} has no edit to undo")
        if (edit := in_force.get(max(in_force) if number is None else number)) is None:
            raise TopictideError(
                f"{database} has no edit {number}; list them with `topictide export RUN edits`"
            )
        # What was hidden as a part of the story that this edit made stays hidden.
        before = Arrangement(session)
        later = (e for e in before.edits if e.action == "hide" and e.edit > edit.edit)
        hidden = {hide.edit: before.hidden_by(session, hide) for hide in later}
        session.edits.remove(edit.edit)
        if edit.action in ("merge", "split"):
            carrying.keep_hidden(session, hidden)
        if edit.made in (names := session.names.read()):
            session.names.write({id: name for id, name in names.items() if id != edit.made})
    return edit


def rename(database: Database, wanted: Any, label: str) -> None:
    """A chain's id names that chain, and a label its story."""
    if isinstance(wanted, str):
        with database.reading() as session:
            wanted = Stories(session, str(database)).find(wanted)
    edits.rename(database, wanted, label)


def listed(given: Any) -> list[Any]:
    """One value, several, or a list or a column where several are expected."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return [given]
    return [item for each in given for item in listed(each)]


def strand_id(given: Any) -> int:
    return checked("strand", given, _ID)


def require_strands(stories: Stories, ids: list[int]) -> None:
    found = stories.session.tables.read("strand_counts", strand=ids)
    if absent := sorted(set(ids) - set(found["strand"])):
        raise TopictideError(
            f"{stories.name} has no strand {absent[0]}; `topictide show RUN --story ID` lists "
            "a story's, and `topictide export RUN strands` all"
        )


def _make(database: Database, edit_of: Callable[[Stories], Edit]) -> Edit:
    with database.reading() as session:
        edit = session.edits.pinned(edit_of(Stories(session, str(database))))
    with edits.amending(database) as session:
        return session.edits.add(edit)


def _posts(stories: Stories, wanted: Any) -> dict[str, int]:
    """Return the stored key of each id."""
    return {id: key_of(stories.session, stories.name, id) for id in map(post_id, listed(wanted))}


def post_id(given: Any) -> str:
    if not isinstance(given, str) and (type(given) is bool or not hasattr(given, "__index__")):
        raise TopictideError(f"a post is given by its id, not {given!r:.60}")
    return str(given).encode(errors="replace").decode()


def key_of(session: Session, name: str, id: str) -> int:
    keys = session.texts.keys_of(id) or session.texts.keys_at(id, session.settings.timezone)
    if len(keys) > 1:
        raise TopictideError(
            f"{len(keys)} posts have the id {id!r:.60}; add the time of yours, as in "
            f"'{id}@2014-08-04T17:30:05'"
        )
    if not keys:
        raise TopictideError(
            f"{name} has no post {id!r:.60}; `topictide export RUN posts --search WORD` lists ids"
        )
    return keys[0]


def _require_new_label(stories: Stories, label: str) -> None:
    if not label:
        raise TopictideError("a defined story needs a label")
    number = label.removeprefix("#")
    if number.isascii() and number.isdigit() and stories.story_of(int(number)) in stories:
        raise TopictideError(f"the label {label!r} is a story's id; give another")
    waiting = [edit.label for edit in stories.edits if edit.made not in stories.names]
    if label in (*stories.given_names.values(), *waiting):
        raise TopictideError(f"a story is called {label!r} already; give another label")
