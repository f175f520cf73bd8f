"""Fetch from a run what its stories and strands are named by."""

from typing import NamedTuple

import polars as pl

from topictide.store.samples import Stride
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


def story_samples(view: View, texts: dict[int, int]) -> dict[int, Sample]:
    """Draw a sample of each story, given how many texts it has."""
    return drawn(view, "chain", {id: Group(view.chains_of(id), n) for id, n in texts.items()})


def strand_samples(view: View, texts: dict[int, int]) -> dict[int, Sample]:
    return drawn(view, "strand", {id: Group([id], count) for id, count in texts.items()})


def drawn(view: View, level: str, groups: dict[int, Group]) -> dict[int, Sample]:
    def by(steps: dict[int, int]) -> dict[int, Sample]:
        strides = (
            Stride(key, part, step, *groups[key].times)
            for key, step in steps.items()
            for part in groups[key].parts
        )
        found = view.session.samples.openings(level, strides, CHARACTERS)
        return samples((opening.group, opening) for opening in found)

    steps = {
        key: max(step for step in _STEPS if step == 1 or group.texts >= step * TEXTS)
        for key, group in groups.items()
    }
    found = by(steps)
    # Texts that differ only in their numbers have one score, and are all drawn or none.
    if missed := {key: 1 for key in steps if key not in found and steps[key] > 1}:
        found |= by(missed)
    return {key: found.get(key, Sample([], [])) for key in steps}


def weighed(terms: pl.DataFrame, key: str) -> dict[int, Keywords]:
    """Return the heaviest of each group's pooled terms."""
    heaviest = terms.filter(pl.int_range(pl.len()).over(key) < _KEYWORDS)
    return heaviest.select(key, "term", "stem", pl.col("weight").round_sig_figs(9)).rows_by_key(key)
