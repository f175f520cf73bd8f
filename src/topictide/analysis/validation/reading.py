"""A coded sheet to a row of estimates for each story that it was drawn for."""

from statistics import fmean
from typing import Any

import numpy as np
import polars as pl

from topictide.analysis.validation import codes, matching
from topictide.analysis.validation.estimates import Estimates, estimate
from topictide.answers import Row
from topictide.errors import TopictideError
from topictide.queries.stories import Stories
from topictide.queries.validations import INTERVALS, is_current, story_of
from topictide.sources.sheets import read_sheet
from topictide.store.draws import Draw
from topictide.wording import counted

_FEWEST_OUTSIDE = 20  # coded posts, for a recall
_WIDE = 0.5
_ENDS = ("", "_low", "_high")
_SCHEMA = pl.Schema(
    {"story": pl.Int64(), "label": pl.String(), "posts": pl.Int64()}
    | {f"{name}{end}": pl.Float64() for name in Estimates._fields for end in _ENDS}
    | {"coded": pl.Int64(), "coders": pl.Int64(), "agreement": pl.Float64()}
    | {"kappa": pl.Float64(), "note": pl.String()}
)


def estimates(stories: Stories, sheet: Any) -> dict[int, Row]:
    """Return them by the number of their draw."""
    name, rows = read_sheet(sheet)
    if not rows:
        raise TopictideError(f"{name} has no rows; give a sheet from `topictide sample`")
    found, draws = matching.draws_of(stories.session, name, rows), stories.session.draws.all()
    columns, results = codes.columns(name, rows), {}
    for number, copies in found.items():
        coders = codes.by_coder(name, rows, columns, copies, draws[number].strata)
        if coders or len(found) == 1:
            results[number] = of_coders(draws[number], coders)
    return results


def of_coders(draw: Draw, coders: list[codes.Codes]) -> Row:
    places = sorted({place for coder in coders for place in coder})
    verdicts = {at: fmean(coder[at] for coder in coders if at in coder) for at in places}
    share, kappa = codes.agreement(coders)
    return figures(draw, verdicts) | {
        "coders": len(coders),
        "agreement": share and round(share, 4),
        "kappa": kappa and round(kappa, 4),
    }


def figures(draw: Draw, verdicts: dict[int, float]) -> Row:
    """`verdicts` has the share of coders who said yes, for each coded place of the draw."""
    sizes, strata = np.array(draw.sizes), np.array(draw.strata)[list(verdicts)]
    coded = np.bincount(strata, minlength=len(sizes))
    fitting = np.bincount(strata, list(verdicts.values()), len(sizes))
    row: Row = {"posts": draw.fingerprint[0], "coded": len(verdicts), "intervals": INTERVALS}
    row |= {f"{name}{end}": None for name in Estimates._fields for end in _ENDS}
    if not coded[0]:
        return row | {"note": "too little was coded to bound the precision or the recall"}
    found, notes = estimate(sizes, coded, fitting), []
    intervals = found._asdict()
    if coded[1:].sum() < min(_FEWEST_OUTSIDE, sizes[1:].sum()):
        intervals = {"precision": found.precision}
        notes.append("too little was coded to bound the recall, or to correct the count")
    elif found.posts_estimate.high == np.inf:
        notes.append(
            f"no upper bound from this sample: {coded[1:].sum():,} coded posts can't rule out more "
            f"misses among the other {sizes[1:].sum():,} than the count itself"
        )
    elif found.recall and found.recall.high - found.recall.low > _WIDE:
        notes.append("too little was coded to bound the recall closely; draw a larger sample")
    if found.recall is None and "recall" in intervals:
        notes.append("no coded post fits, so there is no recall")
    if draw.withheld:
        notes.append(f"the figures leave out {counted(draw.withheld, 'hidden or excluded post')}")
    for name, interval in intervals.items():
        digits = 0 if name == "posts_estimate" else 4
        ends = zip(_ENDS, interval or (), strict=False)
        row |= {name + end: round(value, digits) for end, value in ends}
    return row | {"note": "; ".join(notes) or None}


def table(stories: Stories, results: dict[int, Row]) -> pl.DataFrame:
    draws, rows = stories.session.draws.all(), []
    for number, row in results.items():
        story = story_of(stories, draws[number])
        notes = [row["note"]]
        if story is None or not is_current(stories, story, draws[number]):
            notes.append("the story has changed since the draw, and these are of its posts then")
        label = None if story is None else stories.label(story)
        more = {"story": story or draws[number].story, "label": label}
        rows.append(row | more | {"note": "; ".join(filter(None, notes)) or None})
    return pl.DataFrame(rows, _SCHEMA)
