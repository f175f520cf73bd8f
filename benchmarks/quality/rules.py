"""Switch each of the tracker's rules off in turn: python -m benchmarks.quality.rules CORPORA."""

import argparse
import dataclasses
import json
import math
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any
from unittest import mock

import numpy as np
import polars as pl

import topictide
from benchmarks.quality import audits, scoring, tables
from benchmarks.quality.streams import AUDITED, STREAMS, read
from topictide import tracking
from topictide.pipeline.windows import FittedSlot, fitted_slots
from topictide.pipeline.workers import executors_for
from topictide.store.posts import BEGINNING
from topictide.tracking import chains, linkage
from topictide.tracking.candidates import Field
from topictide.tracking.parameters import DEFAULTS, Parameters

PROPOSALS = "With LDA's themes as proposals"
# The values that switch a rule off. `strands` and `chains` hold those of a level.
RULES: dict[str, dict[str, Any]] = {
    "All rules": {},
    PROPOSALS: {},
    "No rarity in the language": {"chains": {"language_power": 0}, "score_power": 0},
    "No rarity in the stream": {"chains": {"stream_power": 0}, "strands": {"stream_power": 0}},
    "No doubt of unseen words": {"chains": {"unseen": 0}},
    "No centring": {"chains": {"centring": 0, "common": 0}, "strands": {"centring": 0}},
    "No preference for names": {"chains": {"common": 0}},
    "No limit on centring": {"chains": {"most_usual": math.inf}},
    "No padding": {"chains": {"padding": 0}, "strands": {"padding": 0}},
    "No tightness": {"chains": {"tightness": 0}, "strands": {"tightness": 0}},
    "No grouping of the slot first": {"chains": {"first": math.inf}},
    "No caution in merging": {"chains": {"merge": 1}, "strands": {"merge": 1}},
    "No caution across chains": {"strands": {"across": 1}},
    "No allowance for length": {"strands": {"length_power": 0}, "smoothing_power": 0},
    "No timing": {"chains": {"timing": 0}, "strands": {"timing": 0}},
    "No heat": {"chains": {"heat": 0}},
    "No recall of busy groups": {"busy": 2},
    "No second scoring": {"rounds": 1},
    "No anchors": {"anchor_share": 0},
    "No doubt of small chains": {"doubt": 0},
    "No defining words": {"defining": 0},
    "No stickiness": {"sticky": 0},
    "No takeover": {"takeover": 1e9},
    "No absorbing": {"absorb": 9},
    "No leaving a strand": {"follow": -9},
}
_QUICK = [name for name in tables.FIRST_FIGURE if name not in ("wire_2011", "event2012_chatter")]


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--streams", nargs="+", choices=tables.FIRST_FIGURE, default=_QUICK[::-1])
    parser.add_argument("--rules", nargs="+", choices=RULES, default=list(RULES))
    options = parser.parse_args(arguments)
    figures: dict[str, list[float]] = {rule: [] for rule in options.rules}
    for name in options.streams:
        slots, judge = _prepared(name, options.corpora)
        for rule, its in figures.items():
            its.append(judge(_tracked(slots, _changed(RULES[rule]), rule == PROPOSALS)))
    rows = [[rule, *(f"{x:.3f}" for x in (*its, fmean(its)))] for rule, its in figures.items()]
    tables.print_table(["Tracker", *(f"`{name}`" for name in options.streams), "Mean"], rows)


def _changed(values: dict[str, Any], base: Any = DEFAULTS) -> Any:
    changes = {
        name: _changed(value, old) if isinstance(value, dict) else type(old)(value)
        for name, value in values.items()
        for old in [getattr(base, name)]
    }
    return dataclasses.replace(base, **changes)


def _prepared(name: str, corpora: Path) -> tuple[list[FittedSlot], Callable[[pl.DataFrame], float]]:
    """Return a stream's slots, and a function that gives its figure for their posts' groups."""
    with TemporaryDirectory() as folder:
        file = STREAMS[name].file(corpora, Path(folder))
        with (
            mock.patch("topictide.pipeline.model.model_pending"),
            topictide.track(file, slot=STREAMS[name].slot) as run,
            run._database.reading() as session,
            executors_for(run.settings, 1) as executors,
        ):
            slots = list(fitted_slots(session, run.settings, BEGINNING, executors))
        truth = None if name in AUDITED else pl.DataFrame(read(file), scoring.TRUTH)
    rows = [
        (id, slot.posts.start, "", text)
        for slot in slots
        for id, text in zip(slot.posts.ids, slot.posts.full_texts, strict=True)
    ]
    posts = pl.DataFrame(rows, ["id", "slot", "title", "text"], orient="row")
    level, figure = tables.FIRST_FIGURE[name]
    if truth is not None:
        return slots, lambda groups: scoring.score(truth, posts.hstack(groups), level)[figure]
    audit = audits.Audit(json.loads((corpora / "audits.json").read_bytes())[name], posts)
    return slots, lambda groups: audits.figures(audit.matches(["story", "strand"], groups))[figure]


def _tracked(slots: list[FittedSlot], p: Parameters, with_proposals: bool) -> pl.DataFrame:
    state, parts, merges = tracking.TrackerState(), [], {}
    for slot in slots:
        with ExitStack() as stack:
            if with_proposals:
                stack.enter_context(mock.patch.object(chains, "gather", _from_themes(slot)))
            tracked, state = tracking.track_slot(state, slot.terms, p)
        groups = np.column_stack([tracked.chain_of_document, tracked.strand_of_document])
        parts.append(groups[slot.terms.document_of_post])
        merges |= tracked.merges
    chain, strand = np.concatenate(parts).T
    stories = np.append(np.arange(state.chains.next_id), -1)
    for younger in sorted(merges):
        stories[younger] = stories[merges[younger]]
    columns = {"chain": chain, "story": stories[chain], "strand": strand}
    return pl.DataFrame(columns).select(pl.all().replace(-1, None))


def _from_themes(slot: FittedSlot) -> Callable[[Field, Parameters], np.ndarray]:
    """Start a slot's candidates for chains from its themes, and not from its single documents."""

    def gather(field: Field, p: Parameters) -> np.ndarray:
        themes, n_rows = slot.fit().theme_of_document[field.evidence.is_worded], len(field.rows.now)
        members = np.arange(n_rows)
        members[len(field.recalled) :][themes >= 0] = n_rows + themes[themes >= 0]
        return linkage.link(field, members, linkage.falling_to(field.level.join, p), p)

    return gather


if __name__ == "__main__":
    main()
