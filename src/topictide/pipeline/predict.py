"""New texts to chains and strands, by the tracker as the stored slots have left it."""

import dataclasses
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from os import PathLike
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from topictide import tracking
from topictide.errors import TopictideError
from topictide.pipeline import reading
from topictide.pipeline.placing import Placer
from topictide.pipeline.replay import state_before
from topictide.pipeline.single_texts import single_terms
from topictide.pipeline.subjects import Scorer
from topictide.records import Post
from topictide.settings import has_model
from topictide.sources import read_posts
from topictide.sources.fields.cells import as_text, plain
from topictide.store.edits import Edit
from topictide.store.posts import END
from topictide.store.session import Session
from topictide.text.embeddings import embed
from topictide.text.standalone import standalone_terms
from topictide.topics.subjects import Model
from topictide.tracking.documents import Documents
from topictide.view.grouping import Grouping
from topictide.view.search import matched_by

_TEXTS_AT_ONCE, _CHARACTERS_AT_ONCE = 20_000, 8_000_000
_PRECEDENTS = 50_000
_FILE_NAME = re.compile(r"(?i)[^\s:]+\.(?:[ct]sv|(?:nd)?jsonl?|xlsx|parquet|txt|gz|zst|zip)")
_Input = tuple[str | None, str]  # an id, if there is one, and a text


def extent_of(session: Session) -> object:
    return session.summaries.extent(), session.settled.extent(), session.subjects.fit().number


class Predictor:
    """Good for as long as the run's `extent` stays the same."""

    def __init__(self, session: Session) -> None:
        self.extent, self._settings = extent_of(session), session.settings
        self._parameters = tracking.parameters_for(self._settings.granularity)
        self._boilerplate = session.tables.read("boilerplate")["segment"].to_list()
        slots = session.tables.read("modelled_slots").cast({"slot": int, "slot_end": int})
        if slots.is_empty():
            raise TopictideError("no slot is modelled yet; give the run's command again to finish")
        # Open slots count too, or nothing could be said of what is newest.
        with threadpool_limits(1):
            self._state = state_before(session, self._settings, slots["slot_end"][-1])[0]
        settled = session.settled.extent()
        self._placer = settled and Placer(session, settled)
        self._precedents = self._latest_texts(session, slots)
        self._scorer, self._subjects = Scorer(session), session.subjects.fit().ids
        self._model = Model(**session.subjects.model()) if self._subjects else None

    def subjects(self, texts: list[str], grouping: Grouping, edits: list[Edit]) -> pl.Series:
        """Return each text's main subject, after the splits and merges."""
        found: dict[int, int] = {}
        if self._model:
            with threadpool_limits(1):
                rows = self._scorer.shares(self._model, texts, self._vectors(texts), self._subjects)
            found = dict(rows.filter("is_main")["post", "subject"].rows())
        for edit in (edit for edit in edits if texts and edit.made in grouping.subject_splits):
            parts = grouping.subject_splits[edit.made]
            found |= {at: edit.made for at in matched_by(edit, texts) if found.get(at) in parts}
        mains = pl.Series([found.get(at) for at in range(len(texts))], dtype=pl.Int64)
        return mains.replace(grouping.leaders)

    def _vectors(self, texts: list[str]) -> np.ndarray | None:
        return embed(texts, self._settings) if has_model(self._settings) else None

    def _latest_texts(self, session: Session, slots: pl.DataFrame) -> tracking.Precedents:
        """Those of the last closed slot come first, since their groups are settled."""
        latest = pl.concat([slots.filter(~pl.col("partial")).tail(1), slots.filter("partial")])
        spans = (session.texts.with_groups(*span) for span in latest["slot", "slot_end"].rows())
        groups, size = dict[str, list[int]](), 0
        for words, *own in chain.from_iterable(spans):
            size += len(words) * (words not in groups)
            groups.setdefault(words, own)
            if len(groups) >= _PRECEDENTS or size > _CHARACTERS_AT_ONCE:
                break
        terms = standalone_terms(list(groups), self._settings.stopwords, self._boilerplate)
        return tracking.Precedents(terms, np.array(list(groups.values())), self._parameters)

    def predict(self, inputs: Iterable[_Input]) -> Iterator[pl.DataFrame]:
        """Yield at least one piece, with `id`, `text`, `chain`, `strand`, `part` and `score`."""
        for batch in _batches(inputs):
            frame = pl.DataFrame(batch, {"id": pl.String, "text": pl.String}, orient="row")
            texts = frame["text"].to_list()
            terms = single_terms(texts, self._settings, self._boilerplate, self._vectors(texts))
            found = tracking.predict(self._state, terms, self._parameters, self._precedents)
            parts, scores = found.chain, found.score
            if self._placer:
                documents = Documents.of(END, terms, found.chain)
                parts, fits = self._placer.parts(documents, may_begin=False)
                is_native = tracking.is_native(self._state, terms, self._parameters)
                parts *= is_native | (found.chain > 0)
                scores = np.where(parts == found.chain, scores, fits.round(4))
            columns = {"chain": found.chain, "strand": found.strand, "part": parts, "score": scores}
            own = (pl.Series(name, c[terms.document_of_post]) for name, c in columns.items())
            yield frame.with_columns(own).with_columns(
                pl.when((pl.col(name) > 0) & (pl.col("part") > 0)).then(name) for name in columns
            )


def inputs_of(source: Any, options: Mapping[str, Any], session: Session) -> Iterator[_Input]:
    """Texts, or whatever `track` takes. A record that can't be read still gets its row."""
    if unknown := options.keys() - ({*reading.INPUT_OPTIONS} - {"vector_field"}):
        raise TopictideError(f"predict takes no option {min(unknown)}")
    items = [source] if isinstance(source, str) else source
    is_frame = hasattr(items, "columns")
    if isinstance(items, Iterable) and not (is_frame or isinstance(items, Mapping | bytes)):
        first = list(islice(rest := iter(items), 1))
        items = chain(first, rest)
        if not first or _is_text(first[0]):
            return ((None, _text(item)) for item in items)
    given = {name: value for name, value in options.items() if value}
    earlier = reading.without_vectors(session.meta.get("input", {}))
    read = reading.input_options(given, earlier, session.settings)
    records = read_posts(items, dataclasses.replace(read, undated=True))
    return ((r.id, r.full_text) if isinstance(r, Post) else (None, "") for r in records)


def _is_text(item: Any) -> bool:
    """A bare word is a text even if a folder has its name, and a missing "new.csv" is none."""
    if not isinstance(item, str):
        return not isinstance(item, Mapping | PathLike)
    is_path = bool({".", "/", os.sep} & set(item) and item.strip("./")) and os.path.exists(item)  # noqa: PTH110
    return not (is_path or _FILE_NAME.fullmatch(item))


def _text(item: Any) -> str:
    if not isinstance(item, str) and plain(item) is not None:
        raise TopictideError(f"give texts, paths, a frame or dicts, not {item!r:.60}")
    return as_text(item)


def _batches(inputs: Iterable[_Input]) -> Iterator[list[_Input]]:
    batch: list[_Input] = []
    size = 0
    for item in inputs:
        if len(batch) >= _TEXTS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += len(item[1])
    yield batch
