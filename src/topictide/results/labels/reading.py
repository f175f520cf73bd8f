"""Fetch from a run what its stories and strands are named by."""

from collections.abc import Callable

import polars as pl

from topictide.results.labels.phrases import Keywords
from topictide.results.labels.samples import CHARACTERS, TEXTS, Sample, samples
from topictide.store.session import Session

_KEYWORDS = 20
_STEPS = (1, 3, 7, 13, 29, 59, 113, 251)  # prime, since scores favour round numbers


def read_samples(
    session: Session,
    level: str,
    parts: dict[int, list[int]],
    texts: dict[int, int],
    times: tuple[int, int],
) -> dict[int, Sample]:
    """Draw a sample of each group, given its chains or strands and how many texts it has."""
    owners = {part: group for group, own in parts.items() for part in own}

    def drawn(steps: dict[int, int]) -> dict[int, Sample]:
        of_parts = {part: step for group, step in steps.items() for part in parts[group]}
        found = session.tables.openings(level, of_parts, *times, CHARACTERS)
        return samples((owners[opening.group], opening) for opening in found)

    return _sampled(texts, drawn)


def read_slot_samples(
    session: Session, parts: dict[int, list[tuple[int, int]]], texts: dict[int, int]
) -> dict[int, Sample]:
    """Like `read_samples`, where a group's parts are each a slot and a chain."""
    owners = {part: group for group, own in parts.items() for part in own}

    def drawn(steps: dict[int, int]) -> dict[int, Sample]:
        of_parts = {part: step for group, step in steps.items() for part in parts[group]}
        found = session.tables.openings_in_slots(of_parts, CHARACTERS)
        return samples((owners[slot, opening.group], opening) for slot, opening in found)

    return _sampled(texts, drawn)


def _sampled(
    texts: dict[int, int], drawn: Callable[[dict[int, int]], dict[int, Sample]]
) -> dict[int, Sample]:
    steps = {
        group: max(s for s in _STEPS if s == 1 or n >= s * TEXTS) for group, n in texts.items()
    }
    found = drawn(steps) if steps else {}
    # Texts that differ only in their numbers have one score, and are all drawn or none.
    if missed := {group: 1 for group in steps if group not in found and steps[group] > 1}:
        found |= drawn(missed)
    return {group: found.get(group, Sample([], [])) for group in steps}


def weighed(terms: pl.DataFrame, key: str) -> dict[int, Keywords]:
    """Return the heaviest of each group's pooled terms."""
    heaviest = terms.filter(pl.int_range(pl.len()).over(key) < _KEYWORDS)
    return heaviest.select(key, "term", "stem", pl.col("weight").round_sig_figs(9)).rows_by_key(key)
