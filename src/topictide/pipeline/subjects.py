"""Fit a run's subjects on a sample of its passages, and give every post its shares."""

import dataclasses
import logging
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import polars as pl
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from topictide.pipeline.passages import spans
from topictide.pipeline.single_texts import single_terms
from topictide.records import SUBJECTS
from topictide.settings import NO_EMBEDDINGS, NO_SUBJECTS, Settings
from topictide.store.session import Session
from topictide.store.subjects import Fit
from topictide.text import terms_of
from topictide.topics.subjects import Code, Model, Passages, fit
from topictide.vectors import unpacked
from topictide.view.starmap import Starmap

_SAMPLE, _SAMPLE_CHARACTERS = 20_000, 4_000_000  # passages, and their length
_GROWTH = 1.5  # times its posts at the last fit, and a run's subjects are fitted again
_SAME = 0.5  # overlap with an earlier subject, for a new one to take its id
_PHRASE = 3  # words


class Scorer:
    """Gives texts their shares."""

    def __init__(self, session: Session) -> None:
        self._settings = session.settings
        self._boilerplate = session.tables.read("boilerplate")["segment"].to_list()

    def passages(
        self, texts: list[str], vectors: np.ndarray | None = None
    ) -> tuple[Passages, np.ndarray]:
        """Return the distinct passages, and which of them each text is."""
        terms = single_terms(
            texts or [""], self._settings, self._boilerplate, vectors if texts else None
        )
        return Passages.of(terms), terms.document_of_post[: len(texts)]

    def shares(
        self, model: Model, texts: list[str], vectors: np.ndarray | None, ids: Sequence[int]
    ) -> pl.DataFrame:
        """Return the columns of the stored shares, with each text's place as its `post`.

        A passage counts by its words. The best one of each subject is kept, to be quoted.
        """
        found = [(at, *span) for at, text in enumerate(texts) for span in spans(text)]
        if vectors is not None:
            owners = np.array([at for at, *_ in found], int)
            vectors = _of_passages(vectors[owners], np.bincount(owners)[owners])
        passages, places = self.passages([texts[at][a : a + n] for at, a, n in found], vectors)
        schema = dict.fromkeys(["post", "start", "size"], pl.Int64)
        words = passages.counts.sum(axis=1)[places]
        pieces = pl.DataFrame(found, schema, orient="row").with_columns(passage=places, words=words)
        weight = pl.col("share") * pl.col("words")
        rows = (
            pl.DataFrame(model.shares(passages)._asdict())
            .join(pieces.cast({"passage": pl.Int64}), on="passage")
            # Whole numbers add up the same in any order.
            .with_columns(weight=(weight * 1e6).round().cast(pl.Int64))
            .sort("post", "subject", -pl.col("fit"), "start")
            .group_by("post", "subject", maintain_order=True)
            .agg(pl.sum("weight"), pl.first("start", "size", "fit"))
            .sort("post", -pl.col("weight"), "subject")
        )
        return rows.select(
            "post",
            subject=pl.lit(pl.Series(ids, dtype=pl.Int64)).gather(pl.col("subject")),
            share=(pl.col("weight") / pl.sum("weight").over("post")).round(9),
            is_main=pl.col("post").is_first_distinct(),
            start="start",
            size="size",
            fit="fit",
        )


def is_due(session: Session) -> bool:
    before = session.subjects.fit()
    if session.settings.subjects == NO_SUBJECTS:
        return bool(before.ids)
    posts = sum(session.results.sizes().values())
    return posts > before.posts and posts >= _GROWTH * before.posts


def score_new_posts(session: Session, spread: Starmap) -> None:
    stored, last = session.subjects.fit(), session.texts.last_key()
    if stored.ids and stored.scored < last:
        model = Model(**session.subjects.model())
        with threadpool_limits(1):
            session.subjects.add(_rows(session, model, stored.ids, stored.scored, spread))
        session.subjects.note(replace(stored, scored=last))


def fitting(session: Session, spread: Starmap) -> Iterator[Model]:
    """Begin to fit the subjects. The one model comes when it is asked for."""
    sample = ([], None) if session.settings.subjects == NO_SUBJECTS else _sample(session)
    return spread(_fitted, [(Scorer(session), session.settings, *sample)])


def _fitted(
    scorer: Scorer, settings: Settings, texts: list[str], vectors: np.ndarray | None
) -> Model:
    codes = [_code(scorer, cells) for _, cells in _codebook(settings)]
    count = settings.subjects if isinstance(settings.subjects, int) else None
    # BLAS splits its sums by thread, so its results would depend on the machine's cores.
    with threadpool_limits(1):
        return fit(scorer.passages(texts, vectors)[0], count, codes, settings.seed)


def _codebook(settings: Settings) -> Sequence[tuple[str, Sequence[str]]]:
    return () if settings.subjects == NO_SUBJECTS else settings.codebook


def keep(session: Session, model: Model, spread: Starmap) -> None:
    """A subject keeps the id of its name in the codebook, or of the one that it is most like."""
    settings, store = session.settings, session.subjects
    names, places = [name for name, _ in _codebook(settings)], range(1, model.profiles.shape[1] + 1)
    with threadpool_limits(1):
        store.propose(_rows(session, model, places, 0, spread) if places else ())
    before, sizes, last = store.fit(), store.proposed_sizes(), session.texts.last_key()
    by_name = {name.casefold(): id for id, name in before.codes.items()}
    ids = {at: by_name[n.casefold()] for at, n in enumerate(names, 1) if n.casefold() in by_name}
    # The others are numbered from the largest.
    order = sorted(places, key=lambda at: (at > len(names), -sizes.get(at, 0) * (at > len(names))))
    ids = _successors(order, store.overlaps(), before.highest, ids)
    after = Fit(
        [ids[at] for at in places],
        {ids[at]: name for at, name in enumerate(names, 1)},
        max([before.highest, *ids.values()]),
        *(before.number + 1, sum(session.results.sizes().values()), last, last),
    )
    store.keep(after, ids, dataclasses.asdict(model))
    warn = logging.getLogger("topictide").warning
    if unmet := [name for at, name in enumerate(names, 1) if at not in sizes]:
        warn(f"no post has the codebook's words for {', '.join(map(repr, unmet))}; give others")
    if isinstance(settings.subjects, int) and len(places) < settings.subjects:
        warn(f"these posts have too few distinct words for {settings.subjects} subjects")


def take_subject_ids(
    old: Session, new: Session, keys: Callable[[list[int]], dict[int, int]]
) -> None:
    """Number a rebuilt run's subjects as the old run's are. `keys` finds the same posts."""
    before, after = old.subjects.fit(), new.subjects.fit()
    if not after.ids:
        return
    old_mains, mains = dict(old.subjects.mains()), dict(new.subjects.mains())
    pairs = [(old_mains[key], mains.get(same)) for key, same in keys([*old_mains]).items()]
    sizes = Counter(one for one, _ in pairs), Counter(other for _, other in pairs)
    overlaps = [
        (one, other, 2 * count / (sizes[0][one] + sizes[1][other]))
        for (one, other), count in Counter(pairs).items()
        if other
    ]
    by_name = {name: id for id, name in before.codes.items()}
    ids = {id: by_name[name] for id, name in after.codes.items() if name in by_name}
    ids = _successors(sorted(after.ids), overlaps, before.highest, ids)
    codes = {ids[id]: name for id, name in after.codes.items()}
    fit = replace(after, ids=[ids[id] for id in after.ids], codes=codes, number=after.number + 1)
    new.subjects.propose(None)
    new.subjects.keep(
        replace(fit, highest=max(before.highest, *fit.ids)), ids, new.subjects.model()
    )


def _successors(
    new: Iterable[int], overlaps: list[tuple[int, int, float]], highest: int, ids: dict[int, int]
) -> dict[int, int]:
    """Add to these ids: of old subjects, the closest pair first, and then unused ones."""
    for old, one, overlap in sorted(overlaps, key=lambda row: (-row[2], row)):
        if overlap >= _SAME and one not in ids and old not in ids.values():
            ids = ids | {one: old}
    others = (one for one in new if one not in ids)
    return ids | {one: id for id, one in enumerate(others, max(highest, SUBJECTS) + 1)}


def _sample(session: Session) -> tuple[list[str], np.ndarray | None]:
    """Choose by a hash of the text, so that neither time nor order has a say."""
    chosen: list[tuple[int, str, int, bytes]] = []  # with its post's passages and vector
    end = 2**32  # No passage with this hash or a higher one has room.
    for keys, texts in session.texts.after(0):
        for text, vector in zip(texts, _stored_vectors(session, keys), strict=True):
            for start, size in (own := spans(text)):
                if (hashed := zlib.crc32((piece := text[start : start + size]).encode())) < end:
                    chosen.append((hashed, piece, len(own), vector or b""))
        chosen = [next(same) for _, same in groupby(sorted(chosen), lambda row: row[:2])]
        sizes = np.cumsum([len(row[1]) for row in chosen[:_SAMPLE]])
        if (room := sizes.searchsorted(_SAMPLE_CHARACTERS, "right")) < len(chosen):
            end = chosen[room][0]
            chosen = [row for row in chosen if row[0] < end]
    vectors, counts = unpacked([row[3] for row in chosen]), np.array([row[2] for row in chosen])
    return [row[1] for row in chosen], vectors if vectors is None else _of_passages(vectors, counts)


def _stored_vectors(session: Session, keys: list[int]) -> list[bytes | None]:
    has_none = session.settings.embeddings == NO_EMBEDDINGS
    return [None] * len(keys) if has_none else session.posts.vectors(keys)


def _of_passages(vectors: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """A post's vector says less of each of its passages, the more of them it has."""
    return vectors / np.sqrt(counts, dtype=np.float32)[:, None]


def _code(scorer: Scorer, cells: Sequence[str]) -> Code:
    """A line is an example post if it runs on for several words, with stop words among them."""
    words, examples = list[str](), list[str]()
    for line in (line for cell in cells for line in cell.splitlines()):
        items = re.split("[,;|，、]", line)
        if any(max(len(terms_of(item)), _PHRASE) < len(item.split()) for item in items):
            examples.append(line)
        else:
            words += items if len(items) > 1 or len(line.split()) < _PHRASE else line.split()
    return Code(scorer.passages(words)[0], scorer.passages(examples)[0])


def _rows(
    session: Session, model: Model, ids: Sequence[int], after: int, spread: Starmap
) -> Iterator[tuple[Any, ...]]:
    scorer = Scorer(session)
    calls = (
        (scorer, model, ids, keys, texts, unpacked(_stored_vectors(session, keys)))
        for keys, texts in session.texts.after(after)
    )
    for rows in spread(_scored, calls):
        yield from rows.iter_rows()


def _scored(
    scorer: Scorer,
    model: Model,
    ids: Sequence[int],
    keys: list[int],
    texts: list[str],
    vectors: np.ndarray | None,
) -> pl.DataFrame:
    rows = scorer.shares(model, texts, vectors, ids)
    return rows.with_columns(post=pl.Series(keys).gather(rows["post"]))
