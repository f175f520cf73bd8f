"""Fetch from a run what its stories and strands are named by."""

from collections import defaultdict
from typing import NamedTuple

import polars as pl

from topictide.store.samples import Opening, Stride
from topictide.view.labels.phrases import Keywords
from topictide.view.labels.samples import CHARACTERS, TEXTS, Sample, samples
from topictide.view.reader import View

_KEYWORDS = 20
_STEPS = (1, 3, 7, 13, 29, 59, 113, 251)  # prime, since scores favour round numbers
_ALWAYS = -(2**62), 2**62


class Group(NamedTuple):
    parts: list[int]  # chains, or a strand
    texts: int
    times: tuple[int, int] = _ALWAYS


def openings(view: View, level: str, groups: dict[int, Group]) -> list[Opening]:
    """Draw some posts of each group of chains, or of each strand."""

    def by(steps: dict[int, int]) -> list[Opening]:
        strides = (
            Stride(key, part, step, *groups[key].times)
            for key, step in steps.items()
            for part in groups[key].parts
        )
        return view.session.samples.openings(level, strides, CHARACTERS) if steps else []

    steps = {
        key: max(step for step in _STEPS if step == 1 or group.texts >= step * TEXTS)
        for key, group in groups.items()
    }
    # Texts that differ only in their numbers have one score, and are all drawn or none.
    found = by(steps)
    missed = steps.keys() - {opening.group for opening in found}
    return found + by({key: 1 for key in missed if steps[key] > 1})


def samples_of(drawn: list[Opening]) -> defaultdict[int, Sample]:
    return defaultdict(lambda: Sample([], []), samples((one.group, one) for one in drawn))


def weighed(terms: pl.DataFrame, key: str) -> dict[int, Keywords]:
    """Return the heaviest of each group's pooled terms."""
    heaviest = terms.filter(pl.int_range(pl.len()).over(key) < _KEYWORDS)
    return heaviest.select(key, "term", "stem", pl.col("weight").round_sig_figs(9)).rows_by_key(key)
