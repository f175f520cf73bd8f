"""Measure each number of the tracker, and choose them leaving one stream out at a time.

python -m benchmarks.quality.selection CORPORA
"""

import argparse
import dataclasses
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import numpy as np
import polars as pl

import topictide
from benchmarks.quality import audits, scoring, tables
from benchmarks.quality.streams import AUDITED, CHECKS, STREAMS, read
from topictide import tracking
from topictide.pipeline.ingest import Call
from topictide.pipeline.windows import counted_slots
from topictide.pipeline.workers import executors_for
from topictide.store.posts import BEGINNING, END
from topictide.text.corpus import SlotTerms
from topictide.tracking import settling
from topictide.tracking.identity import renamed
from topictide.tracking.parameters import DEFAULTS, Parameters

# Other values of each number. Where it stands for a rule, the first switches that off.
OTHERS: dict[str, list[float]] = {
    "commonest_zipf": [7.5],
    "rarest_zipf": [2.0],
    "prior_documents": [3, 1000],
    "unseen": [0.1, 6],
    "rarity_power": [0.5, 1],
    "centring": [0, 2],
    "most_usual": [1],
    "padding": [0, 0.6],
    "tightness": [0, 0.8],
    "strand_join": [0.11, 0.16],
    "chain_join": [0.18, 0.27],
    "step": [0.65],
    "apart": [1, 0.5],
    "timing": [0, 0.4],
    "heat": [0, 4],
    "hot_documents": [6],
    "fade": [0.3, 0.7],
    "floor": [0.18, 0.35],
    "sticky": [0, 4],
    "rounds": [0, 12],
    "takeover": [1e9],
    "viral_copies": [10**9],
    "features_per_document": [30],
    "features_per_group": [100],
    "patience": [3],
    "candidates": [1],
    "postings": [50],
}
# Rules cover for each other, so they are also switched off together.
GROUPS = {
    "time": ("timing", "heat", "takeover"),
    "caution": ("apart", "sticky", "padding"),
    "the stream's usual words": ("centring", "prior_documents", "unseen"),
}
_MARGIN = 0.005  # A value must gain this much on the mean to be chosen.
_LARGE = "wire_2011", "event2012_chatter"
_STREAMS = [name for name in tables.FIRST_FIGURE if name not in (*CHECKS, *_LARGE)]
Changes = tuple[tuple[str, float], ...]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--streams", nargs="+", choices=_STREAMS, default=_STREAMS)
    parser.add_argument("--numbers", nargs="+", choices=OTHERS, default=list(OTHERS))
    options = parser.parse_args(arguments)
    judges = {name: _judge(name, options.corpora) for name in options.streams}
    singles = [((name, value),) for name in options.numbers for value in OTHERS[name]]
    groups = [
        tuple((name, OTHERS[name][0]) for name in names)
        for names in GROUPS.values()
        if set(names) <= set(options.numbers)
    ]

    def row(title: str, figures: list[float]) -> list[str]:
        return [title, *(f"{x:.3f}" for x in (*figures, fmean(figures)))]

    def chosen(streams: list[str]) -> Changes:
        def gain(changes: Changes) -> float:
            return fmean(judges[name](changes) - judges[name](()) for name in streams)

        return tuple(dict(c[0] for c in sorted(singles, key=gain) if gain(c) > _MARGIN).items())

    def rows() -> Any:
        for changes in [(), *singles, *groups]:
            yield row(_named(changes), [judge(changes) for judge in judges.values()])
        if len(judges) > 1:
            left_out = {name: chosen([n for n in judges if n != name]) for name in judges}
            yield row("Left out", [judges[name](changes) for name, changes in left_out.items()])
            best = chosen([*judges])
            yield row(f"Chosen on all: {_named(best)}", [j(best) for j in judges.values()])

    tables.print_table(["Changed", *(f"`{name}`" for name in judges), "Mean"], rows())


def _named(changes: Changes) -> str:
    return ", ".join(f"{name} {value:g}" for name, value in changes) or "Nothing"


def _judge(name: str, corpora: Path) -> Callable[[Changes], float]:
    """Return a function that gives a stream's first figure under some changed numbers."""
    with TemporaryDirectory() as folder:
        file = STREAMS[name].file(corpora, Path(folder))
        with (
            mock.patch.object(Call, "finish"),
            topictide.track(file, slot=STREAMS[name].slot, workers=1) as run,
            run._database.reading() as session,
            executors_for(run.settings, 1) as executors,
        ):
            slots = list(counted_slots(session, run.settings, BEGINNING, END, executors))
        truth = None if name in AUDITED else pl.DataFrame(read(file), scoring.TRUTH)
    rows = [
        (id, own.start, "", text)
        for own, _ in slots
        for id, text in zip(own.ids, own.full_texts, strict=True)
    ]
    posts = pl.DataFrame(rows, ["id", "slot", "title", "text"], orient="row")
    level, figure = tables.FIRST_FIGURE[name]
    if truth is None:
        audit = audits.Audit(json.loads((corpora / "audits.json").read_bytes())[name], posts)

    @cache
    def judge(changes: Changes) -> float:
        typed = {name: type(getattr(DEFAULTS, name))(value) for name, value in changes}
        groups = _groups([terms for _, terms in slots], dataclasses.replace(DEFAULTS, **typed))
        if truth is None:
            return audits.figures(audit.matches(["story", "strand"], groups))[figure]
        return scoring.score(truth, posts.hstack(groups), level)[figure]

    return judge


def _groups(slots: list[SlotTerms], p: Parameters) -> pl.DataFrame:
    """Return each post's story and strand, as in a run whose slots are all closed."""
    state, tracked, merges = tracking.TrackerState(), [], dict[int, int]()
    for terms in slots:
        found, state = tracking.track_slot(state, terms, p)
        tracked.append(found)
        merges |= found.merges
    for younger in sorted(merges):
        merges[younger] = merges.get(merges[younger], merges[younger])
    documents = [
        settling.Documents.of(place, terms, renamed(found.chain_of_document, merges))
        for place, (terms, found) in enumerate(zip(slots, tracked, strict=True))
    ]
    stories = [own.chains for own in documents]
    if p.rounds:
        assigner = settling.Assigner(settling.fit(documents, p.fewest, p), p)
        stories = [assigner.assign(own).group for own in documents]
    parts = [
        np.column_stack([own, found.strand_of_document])[terms.document_of_post]
        for own, found, terms in zip(stories, tracked, slots, strict=True)
    ]
    return pl.DataFrame(np.concatenate(parts), ["story", "strand"]).select(
        pl.all().replace(-1, None)
    )


if __name__ == "__main__":
    main()
