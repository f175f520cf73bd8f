"""Have a language model name a run's stories and subjects."""

import math
from collections.abc import Iterator
from contextlib import closing
from pathlib import PureWindowsPath
from typing import NamedTuple

import polars as pl

from topictide.errors import TopictideError
from topictide.pipeline.edits import amending
from topictide.pipeline.labelling import prompt
from topictide.pipeline.labelling.chat import Chat, NoAnswer, Refusal
from topictide.records import SUBJECTS
from topictide.settings import LONGEST_LABEL, SettingError
from topictide.store.database import Database
from topictide.store.written import Label
from topictide.text.lexicon import stems
from topictide.text.standalone import standalone_terms
from topictide.text.words import prose
from topictide.view import refresh
from topictide.view.reader import View
from topictide.wording import plain, tag

_POSTS, _CHARACTERS = 12, 400
_FAILURES_IN_A_ROW = 3
_AGAIN = "Labels so far are kept; give the same command again to go on"


class Outcome(NamedTuple):
    id: int
    label: str
    fault: str | None = None  # why it keeps the label that it had


def write_labels(
    database: Database, wanted: list[int], endpoint: str, model: str, timeout: float, *, again: bool
) -> Iterator[Outcome]:
    """Each label is stored as it comes, and the run is free for others in between."""
    if not isinstance(model, str) or not 0 < len(model := model.strip()) <= LONGEST_LABEL:
        raise SettingError("--model: give the name that the server knows the model by")
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise SettingError("--timeout: give a number of seconds")
    # Some servers know a model by its file, and a report must hold no path.
    is_file = model.startswith(("/", "~", ".")) or "\\" in model
    name, failures = plain(PureWindowsPath(model).name if is_file else model), 0
    with closing(Chat(endpoint, model, timeout)) as chat:
        with amending(database):  # A run that can't be written to is refused before any is sent.
            pass
        for id in wanted:
            with refresh.reading(database) as session:
                view = View(session)
                is_written = id in view.grouping.written
                is_done = is_written and not again and view.grouping.written[id][1] == name
                if (
                    is_done
                    or id not in view
                    or id in view.hidden
                    or (id in view.given_names and not is_written)
                ):
                    continue
                old, keys, messages = _question(view, id)
            try:
                if not keys:
                    raise Refusal("it has no post that may be sent")
                label = prompt.label_in(chat.answer(messages))
            except NoAnswer as error:
                failures = 0 if isinstance(error, Refusal) else failures + 1
                if failures == _FAILURES_IN_A_ROW:
                    raise TopictideError(f"{error}. {_AGAIN}") from None
                yield Outcome(id, old, str(error))
            except TopictideError as error:
                raise TopictideError(f"{error}. {_AGAIN}") from None
            else:
                failures = 0
                yield _keep(database, Label(id, label, name, keys), old)


def _question(view: View, id: int) -> tuple[str, list[int], list[dict[str, str]]]:
    rows = view.session.written.to_send(view.chains_of(id), _POSTS, _CHARACTERS)
    posts = [*filter(None, prose([text for _, text in rows]))]
    label, keywords = view.facts("label keywords", [id]).row(0)[1:]
    # Any other keyword might have come from a private post.
    own, words = (
        standalone_terms(posts or [""]).features.names,
        pl.Series(keywords or [], dtype=pl.String),
    )
    known = words.filter(stems(words).is_in(own)).to_list()
    keys = [key for key, _ in rows] if posts else []
    return label, keys, prompt.messages(known, posts, is_subject=id > SUBJECTS)


def _keep(database: Database, written: Label, old: str) -> Outcome:
    """No two have one label, whatever the model says."""
    id, label = written.story, written.label
    with amending(database) as session:
        if len(session.texts.of(written.posts)) < len(written.posts):
            return Outcome(id, old, "some of its posts were erased meanwhile")
        taken = {other.label.casefold() for other in session.written.stored() if other.story != id}
        label = f"{label} ({tag(id)})" if label.casefold() in taken else label
        session.written.keep(written._replace(label=label))
    with refresh.reading(database) as session:
        is_used = id in View(session).grouping.written
    return (
        Outcome(id, label) if is_used else Outcome(id, old, "the answer is one of your own names")
    )


def clear_labels(database: Database) -> int:
    with amending(database) as session:
        return session.written.clear()
