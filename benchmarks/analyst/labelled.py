"""A stream's labels stand in for the analyst: as the coder, and as the source of examples."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from unittest import mock

import numpy as np
import polars as pl

import topictide
from topictide.analysis.validation import drawing, reading
from topictide.store.draws import Draw
from topictide.view import likeness

_STORIES, _DRAWS, _SHEET = 20, 10, 200
_SMALLEST_STORY = 20
_EXAMPLES, _SMALLEST_EVENT = 5, 50
_FIGURES = ("precision", "recall", "posts_estimate")

Row = dict[str, object]


def intervals(path: Path, labels: dict[str, str]) -> Iterator[Row]:
    """A story's subject is its commonest label. The stories are spaced evenly by log size."""
    chance, trials = np.random.default_rng(0), []
    with topictide.open(path)._view() as stories, _counting_words_once():
        ids = stories.session.texts.of(list(range(stories.session.texts.last_key() + 1)))
        label_of = np.full(max(ids) + 1, "", object)
        label_of[list(ids)] = [labels.get(id, "") for id, _ in ids.values()]
        places = stories.read("members", None)
        places = places.with_columns(label=pl.Series(label_of[places["post"].to_numpy()].tolist()))
        for story, subject in _spaced(places):
            inside, outside = drawing.lined_up(stories, story)
            fits = label_of == subject
            truth = fits[inside].mean(), fits[inside].sum() / fits.sum(), fits.sum()
            for _ in range(_DRAWS):
                draw = Draw(
                    story, [len(inside), 0], *drawing.stratified(inside, outside, _SHEET, chance)
                )
                row = reading.figures(draw, dict(enumerate(fits[draw.posts].astype(float))))
                trials.append(_judged(row, dict(zip(_FIGURES, truth, strict=True))))
    rows = pl.DataFrame(trials)
    for low, high in (_SMALLEST_STORY, 99), (100, 499), (500, 10**9), (_SMALLEST_STORY, 10**9):
        own = rows.filter(pl.col("posts").is_between(low, high))
        sizes = f"{own['posts'].min():,} to {own['posts'].max():,}"
        yield {"Posts": sizes, "Draws": len(own)} | own.drop("posts").mean().row(0, named=True)


def _spaced(places: pl.DataFrame) -> list[tuple[int, str]]:
    """Stories that are mostly chatter have no subject that the labels could code."""
    left = (
        places.group_by("story")
        .agg(posts=pl.len(), subject=pl.col("label").mode().min())
        .filter(pl.col("subject") != "", pl.col("posts") >= _SMALLEST_STORY)
        .sort("story")
        .rows()
    )
    chosen = []
    for size in np.geomspace(max(posts for _, posts, _ in left), _SMALLEST_STORY, _STORIES):
        left.remove(nearest := min(left, key=lambda row: abs(np.log(row[1] / size))))
        chosen.append((nearest[0], nearest[2]))
    return chosen


def _judged(row: dict[str, float], truth: dict[str, float]) -> dict[str, float]:
    held = {
        f"Holds {name}": row[name] is not None
        and row[f"{name}_low"] <= round(true, 4) <= row[f"{name}_high"]
        for name, true in truth.items()
    }
    size = truth["posts_estimate"]
    raw, corrected = (abs(row[name] - size) / size for name in ("posts", "posts_estimate"))
    return held | {
        "posts": row["posts"],
        "Raw error": raw,
        "Corrected error": corrected,
        "Nearer": corrected < raw,
        "Farther": corrected > raw,
        "Bounded": bool(np.isfinite(row["posts_estimate_high"])),
        "Width of recall's": row["recall_high"] - row["recall_low"],
    }


def examples(path: Path, labels: dict[str, str], most: int | None) -> Iterator[Row]:
    """Each event is defined by five of its posts, drawn at random, which count among its finds."""
    events: dict[str, list[str]] = {}
    for id, label in labels.items():
        events.setdefault(label, []).append(id)
    chance, run, scores = np.random.default_rng(0), topictide.open(path), []
    large = [ids for ids in events.values() if len(ids) >= _SMALLEST_EVENT]
    with _counting_words_once():
        for event in map(large.__getitem__, chance.permutation(len(large))[:most]):
            run.define("Trial", like=chance.choice(event, _EXAMPLES, replace=False).tolist())
            with run._database.reading() as session:
                (edit,) = session.edits.in_force()
                posts = session.texts.of([*edit.posts, *session.edits.matches(edit.edit)[1]])
            run.undo()
            hits = len({id for id, _ in posts.values()}.intersection(event))
            scores.append((hits / len(posts), hits / len(event)))
    precision, recall = np.array(scores).T
    f1 = 2 * precision * recall / (precision + recall)
    means = {"Precision": precision.mean(), "Recall": recall.mean(), "Mean F1": f1.mean()}
    yield {"Events": len(scores)} | means | {"Median F1": np.median(f1)}


@contextmanager
def _counting_words_once() -> Iterator[None]:
    """Each trial goes through all posts, in the same pieces. This changes only the time."""
    count = lru_cache(16)(likeness.standalone_terms)
    with mock.patch.object(likeness, "standalone_terms", lambda texts: count(tuple(texts))):
        yield
