"""Precision, recall and a corrected count, from the codes of a stratified sample.

Stratum 0 is the story, and the others are the rest of the posts. Nothing is assumed of where the
missed posts are. So a large stratum in which no coded post fits may still hold many, and the upper
end of the count allows for that.

The intervals are melded (Fay, Proschan and Brittain, 2015): each stratum's rate is drawn from the
beta distribution behind Clopper and Pearson's bound. As in Fay and Feuer (1997), only the stratum
whose posts weigh most is given the one more hit, or miss, that makes such a bound safe.
"""

from typing import NamedTuple

import numpy as np

_SIMULATIONS = 10_000


class Interval(NamedTuple):
    value: float
    low: float
    high: float  # infinite if the sample gives no bound


class Estimates(NamedTuple):
    precision: Interval
    recall: Interval | None  # None if no post fits
    posts_estimate: Interval


def estimate(sizes: np.ndarray, coded: np.ndarray, fitting: np.ndarray) -> Estimates:
    """Each has a value for each stratum. A post on which coders differ fits in part."""
    chance, strata = np.random.default_rng(0), np.array([sizes, coded, fitting], float)
    found, missed, every = strata[:, :1], strata[:, 1:], strata
    least, most = (
        [_totals(part, chance, more) for part in (found, missed, every)] for more in (0, 1)
    )
    hits = fitting[0] / coded[0] * sizes[0]
    count = hits + _expected(*missed)
    precision = _interval(hits / sizes[0], least[0] / sizes[0], most[0] / sizes[0])
    posts = _interval(count, least[2], most[2])
    recall = None
    if count:
        pairs = (least[0], most[1]), (most[0], least[1])
        low, high = (a / np.maximum(a + b, 1e-9) for a, b in pairs)
        recall = _interval(hits / count, low, high)
    # With no hit in them, only the strata's sizes would set the bound.
    unseen = missed[:, missed[2] == 0]
    if np.quantile(_totals(unseen, chance, 1), 0.975) > max(count, coded.sum()):
        posts, recall = posts._replace(high=np.inf), recall and recall._replace(low=0.0)
    return Estimates(precision, recall, posts)


def _expected(sizes: np.ndarray, coded: np.ndarray, fitting: np.ndarray) -> float:
    """Weigh each coded post by its stratum's size. An uncoded stratum has the next one's rate."""
    total = rate = 0.0
    for size, read, hits in zip(sizes[::-1], coded[::-1], fitting[::-1], strict=True):
        rate = hits / read if read else rate
        total += rate * size
    return total


def _totals(strata: np.ndarray, chance: np.random.Generator, more: int) -> np.ndarray:
    """Draw the number of fitting posts, for its upper bound if `more`, and else for its lower."""
    sizes, coded, fitting = strata
    unread, counts = sizes - coded, np.array([coded - fitting, fitting])
    # One more hit can't raise a stratum that has only hits, nor one more miss lower one without.
    weights = unread / (coded + 1) * (counts[1 - more] > 0)
    if weights.any():
        counts[more, weights.argmax()] += 1
    counts[more, coded == 0] = 1
    misses, hits = chance.gamma(counts, size=(_SIMULATIONS, *counts.shape)).transpose(1, 0, 2)
    # Only the posts that nobody has read are uncertain.
    return (fitting + chance.binomial(unread.astype(int), hits / (hits + misses))).sum(axis=1)


def _interval(value: float, least: np.ndarray, most: np.ndarray) -> Interval:
    low, high = np.quantile(least, 0.025, method="lower"), np.quantile(most, 0.975, method="higher")
    return Interval(float(value), float(min(low, value)), float(max(high, value)))
