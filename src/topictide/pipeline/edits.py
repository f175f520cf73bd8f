"""Check an edit against the stories as they are, add it to the log, and refresh the view."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl
from msgspec.structs import replace

from topictide.errors import TopictideError
from topictide.records import SUBJECTS
from topictide.settings import LONGEST_LABEL
from topictide.store.database import Database
from topictide.store.edits import Edit
from topictide.store.session import Session
from topictide.view import refresh
from topictide.view.arguments import as_id, key_of, listed, post_id
from topictide.view.grouping import Grouping, edits_in_force
from topictide.view.reader import View
from topictide.wording import called, tag


@contextmanager
def amending(database: Database) -> Iterator[Session]:
    """One transaction. It leaves the record alone, so it needs no lock that `watch` may hold."""
    with database.amending() as session, session.transaction():
        # A write that is under way, or was stopped, refreshes the view when it finishes.
        is_ours = session.view.are_current() or not session.meta.get("pending")
        yield session
        if is_ours:
            refresh.refresh(session)


def make(database: Database, action: str, *arguments: Any) -> Edit:
    """Return the edit that was made, or for `undo` the one that was taken back."""
    if action == "undo":
        return _undo(database, *arguments)
    with refresh.reading(database) as session:
        edit, matches = prepared(View(session, str(database)), action, *arguments)
    with amending(database) as session:
        edit = session.edits.add(edit)
        if matches:
            session.edits.keep_matches(edit.edit, *matches)
    return edit


def prepared(view: View, action: str, *arguments: Any) -> tuple[Edit, tuple[int, list[int]] | None]:
    """Return the edit as it would be stored, with the matches of its query or examples."""
    if action not in _ACTIONS:
        raise TopictideError(f"an edit is one of {', '.join(_ACTIONS)} or undo, not {action!r:.60}")
    edit = view.session.edits.pinned(_ACTIONS[action](view, *arguments))
    return _with_matches(view, edit) if edit.has_matches else (edit, None)


def _merge(view: View, *wanted: Any) -> Edit:
    """The first story leads."""
    ids = [view.find(story) for story in listed(wanted)]
    if len(ids) < 2:
        raise TopictideError("give two or more stories to merge")
    if min(ids) < SUBJECTS < max(ids):
        raise TopictideError(f"{called(min(ids))} can't be merged with {called(max(ids))}")
    if twice := [id for place, id in enumerate(ids) if id in ids[:place]]:
        raise TopictideError(f"{called(twice[0])} can't be merged with itself")
    if defined := view.defined.intersection(ids):
        raise TopictideError(
            f"story {min(defined)} is a defined one, which may share posts with others and so "
            "can't be merged; define a wider one with OR"
        )
    if (hidden := view.hidden.intersection(ids)) and len(hidden) < len(ids):
        logging.getLogger("topictide").warning(
            f"{called(min(hidden))} is hidden, so the merged story is hidden too"
        )
    return Edit("merge", stories=ids)


def _split(view: View, wanted: Any, query: str | None = None) -> Edit:
    """Strands are split off a story, and the posts that match a query off a subject."""
    if query is not None:
        if len(subjects := listed(wanted)) != 1:
            raise TopictideError("with --query, give the one subject to split")
        subject = view.require_shown(view.find_subject(subjects[0]))
        return Edit("split", stories=[subject], query=query)
    if any(re.fullmatch(r"[Ss]\d+|2\d{9}", str(one)) for one in listed(wanted)):
        raise TopictideError("to split a subject, say with --query which of its posts leave it")
    ids = sorted({as_id("strand", strand) for strand in listed(wanted)})
    if not ids:
        raise TopictideError("give one or more strands to split off")
    view.require_strands(ids)
    rows = view.with_home(view.session.tables.read("strand_rows", strand=ids))
    for story in rows["story"].drop_nulls().unique().sort():
        view.require_shown(story)
    return Edit("split", strands=ids)


def _hide(view: View, *wanted: Any) -> Edit:
    ids = list(dict.fromkeys(view.find(story) for story in listed(wanted)))
    if not ids:
        raise TopictideError("give one or more stories to hide")
    if view.hidden.issuperset(ids):
        raise TopictideError(f"{called(ids[0])} is hidden already")
    # A story that is mostly in a hidden subject would have no posts left to be named by.
    if subjects := [id for id in ids if id > SUBJECTS]:
        inside = view.of_posts(view.keys_of(*subjects)).group_by("story").len()
        most = (
            view.facts("posts").join(inside, on="story").filter(2 * pl.col("len") > pl.col("posts"))
        )
        ids += [id for id in most["story"].sort() if id not in (*ids, *view.hidden, *view.defined)]
    # An open slot is modelled again, and its posts may then go to other stories.
    found, still_open = [id for id in ids if id not in view.defined], (view.first_partial, 2**31)
    unsettled = view.read("members", found, still_open).select(pl.col("post").sort())
    return Edit("hide", stories=ids, posts=unsettled["post"].to_list())


def _exclude(view: View, *wanted: Any) -> Edit:
    posts = _posts(view, wanted)
    if not posts:
        raise TopictideError("give the ids of one or more posts to exclude")
    if all(view.of_posts([*posts.values()], subjects=s).is_empty() for s in (False, True)):
        raise TopictideError(f"post {next(iter(posts))!r} is in no story")
    return Edit("exclude", posts=list(posts.values()), ids=list(posts))


def _move(view: View, wanted: Any, to: Any) -> Edit:
    posts, story = _posts(view, wanted), view.require_shown(view.find(to))
    if not posts:
        raise TopictideError("give the ids of one or more posts to move")
    if story in view.defined or story > SUBJECTS:
        raise TopictideError(
            f"posts move only to a story that was found or split off, and not to {tag(story)}"
        )
    withheld = set(view.session.tables.read("withheld", post=[*posts.values()])["post"])
    if stuck := [id for id, key in posts.items() if key in withheld]:
        raise TopictideError(f"post {stuck[0]!r} is hidden or excluded; undo that first")
    return Edit("move", stories=[story], posts=list(posts.values()), ids=list(posts))


def _rename(view: View, chain: Any, label: str) -> Edit:
    """A chain's id names that chain, and a label its story. An empty name removes one."""
    chain, label = view.find(chain) if isinstance(chain, str) else chain, _as_label(label)
    if type(chain) is int and chain > SUBJECTS:
        chain = view.find(chain)
    is_id = type(chain) is not bool and hasattr(chain, "__index__") and 0 < chain < 2**63
    if not (is_id and any(edit.made == chain for edit in view.edits)):
        if not is_id or (is_provisional := view.session.edits.is_provisional(int(chain))) is None:
            raise TopictideError(
                f"{view.name} has no chain {chain!r}; list them with `topictide export RUN chains`"
            )
        if is_provisional:
            raise TopictideError(
                f"chain {chain} was born in a slot that is still open, so its id may change; "
                "name it once a later post has closed that slot"
            )
    return Edit("rename", stories=[int(chain)], label=label)


def _define(view: View, label: str, query: str | None = None, like: Any = None) -> Edit:
    _require_new_label(view, label := _as_label(label))
    examples = _posts(view, () if like is None else like)
    if query is None and not examples:
        raise TopictideError("give --query, --like or both, to say which posts the story holds")
    return Edit("define", [], [], list(examples.values()), list(examples), label, query)


def _with_matches(view: View, edit: Edit) -> tuple[Edit, tuple[int, list[int]]]:
    """Complete a definition. Also return the last post that was looked at, and those that fit."""
    from topictide.text.search.query import parse  # These load the word lists, and SciPy.
    from topictide.view import definitions, search

    keys: set[int] = set()
    if edit.query is not None:
        if not (parsed := parse(edit.query)).asks_for_a_word:
            raise TopictideError(f"the query {edit.query!r:.60} is empty: give a word to look for")
        edit = replace(edit, query=edit.query.encode(errors="replace").decode())
        keys.update(search.matching_posts(view.session, parsed)["post"])
    if edit.action == "split":
        parts = view.chains_of(*edit.stories)
        own = set(view.session.tables.read("part_shares", "post", chain=parts)["post"])
        if own <= keys or own.isdisjoint(keys):
            how_many = "none" if own.isdisjoint(keys) else "all"
            raise TopictideError(
                f"{how_many} of the posts of {called(edit.stories[0])} match; give another query"
            )
    elif edit.posts:
        profile, alike = definitions.learn(view, edit.posts)
        edit, keys = replace(edit, profile=profile), keys.union(alike)
    else:
        suggested = definitions.suggestions(view.session, sorted(keys), view.posts)
        edit = replace(edit, suggested=suggested)
    return edit, (view.session.texts.last_key(), sorted(keys))


_ACTIONS: dict[str, Callable[..., Edit]] = {
    action.__name__[1:]: action
    for action in (_merge, _split, _hide, _exclude, _move, _define, _rename)
}


def _undo(database: Database, number: Any = None) -> Edit:
    from topictide.pipeline import carrying

    number = None if number is None else as_id("edit", number)
    with amending(database) as session:
        in_force = {edit.edit: edit for edit in session.edits.in_force() if edit.edit > 0}
        if not in_force:
            raise TopictideError(f"{database} has no edit to undo")
        if (edit := in_force.get(max(in_force) if number is None else number)) is None:
            raise TopictideError(
                f"{database} has no edit {number}; list them with `topictide export RUN edits`"
            )
        # What was hidden as a part of the story that this edit made stays hidden.
        before, hidden = Grouping.of_edits(session), {}
        for other in edits_in_force(session):
            if other.action == "rename" and other.stories == [edit.made]:
                session.edits.remove(other.edit)
            elif other.action == "hide" and other.edit > edit.edit:
                hidden[other.edit] = before.hidden_by(session, other)
        session.edits.remove(edit.edit)
        if edit.action in ("merge", "split", "move"):
            carrying.keep_hidden(session, hidden)
    return edit


def keep_summary(database: Database, extent: tuple[int, ...], rows: list[dict[str, Any]]) -> None:
    """The reader still gets the summary of a run that is read-only, or that `watch` holds."""
    try:
        with database.locked(), amending(database) as session:
            if session.summaries.extent() != extent:
                raise TopictideError(f"{database} has gained posts meanwhile")
            session.summaries.replace(rows)
    except TopictideError as error:
        logging.getLogger("topictide").warning(f"the summary is not stored in the run: {error}")


def _posts(view: View, wanted: Any) -> dict[str, int]:
    """Return the stored key of each id."""
    return {id: key_of(view.session, view.name, id) for id in map(post_id, listed(wanted))}


def _as_label(given: object) -> str:
    if not isinstance(given, str) or len(given) > LONGEST_LABEL:
        raise TopictideError(f"a label is a text of at most {LONGEST_LABEL} characters")
    # Bytes that the terminal's encoding doesn't explain arrive as lone surrogates.
    return " ".join(given.encode(errors="replace").decode().split())


def _require_new_label(view: View, label: str) -> None:
    if not label:
        raise TopictideError("a defined story needs a label")
    number = label.removeprefix("#")
    if number.isascii() and number.isdigit() and view.story_of(int(number)) in view:
        raise TopictideError(f"the label {label!r} is a story's id; give another")
    waiting = (edit.label for edit in view.edits if edit.made not in view.grouping.names)
    if label in (*view.given_names.values(), *waiting):
        raise TopictideError(f"a story is called {label!r} already; give another label")
