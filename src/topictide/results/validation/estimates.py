"""Precision, recall and a corrected count, from the codes of a stratified sample.

Stratum 0 is the story. The others are the rest of the posts, from the likest to the least like,
each some times as large as the last. By itself a sample of twenty can't rule out thousands of
missed posts in the last. So the intervals are Bayesian, and assume that posts that fit grow no
commoner from one stratum to the next, by a factor about which little is known.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

_SIMULATIONS = 10_000
_LOG_ODDS = np.linspace(-18, 8, 209)
_RATES = special.expit(_LOG_ODDS)
_EDGES = np.r_[0, special.expit((_LOG_ODDS[1:] + _LOG_ODDS[:-1]) / 2), 1]
# A stratum's rate is the last one's times (its growth in size) ** -d, with d exponential.
_MEAN_DECAY = 1.5


class Interval(NamedTuple):
    value: float
    low: float
    high: float


class Estimates(NamedTuple):
    precision: Interval
    recall: Interval | None  # None if no post fits
    posts_estimate: Interval


def estimate(sizes: np.ndarray, coded: np.ndarray, fitting: np.ndarray) -> Estimates:
    """Each has a value for each stratum. A post on which coders differ fits in part."""
    chance = np.random.default_rng(0)
    precision = chance.beta(fitting[0] + 0.5, coded[0] - fitting[0] + 0.5, _SIMULATIONS)
    rates = np.column_stack([precision, *_rates(sizes[1:], coded[1:], fitting[1:], chance)])
    # Only the posts that nobody has read are uncertain.
    totals = fitting + chance.binomial(sizes - coded, rates)
    found, truth = totals[:, 0], totals.sum(axis=1)
    recall = (found / np.maximum(truth, 1e-9))[truth > 0]
    hits = fitting[0] / coded[0] * sizes[0]
    count = hits + np.median(truth - found)
    return Estimates(
        _interval(hits / sizes[0], found / sizes[0]),
        _interval(hits / count, recall) if count else None,
        _interval(count, truth),
    )


def _interval(value: float, simulated: np.ndarray) -> Interval:
    low, high = np.quantile(simulated, [0.025, 0.975], method="nearest")
    return Interval(float(value), float(min(low, value)), float(max(high, value)))


def _rates(
    sizes: np.ndarray, coded: np.ndarray, fitting: np.ndarray, chance: np.random.Generator
) -> list[np.ndarray]:
    """Draw each stratum's rate from the posterior: a Markov chain on a grid, filtered backwards."""
    if not len(sizes):
        return []
    logs = np.outer(fitting, np.log(_RATES)) + np.outer(coded - fitting, np.log1p(-_RATES))
    likelihoods = np.exp(logs - logs.max(axis=1, keepdims=True)) + 1e-100
    ends = np.cumsum(sizes)
    steps = [_step(growth) for growth in ends[1:] / ends[:-1]]
    ahead = [likelihoods[-1]]
    for step, likelihood in zip(steps[::-1], likelihoods[-2::-1], strict=True):
        merit = likelihood * (step @ ahead[0])
        ahead.insert(0, merit / merit.max() + 1e-100)
    jeffreys = np.diff(special.betainc(0.5, 0.5, _EDGES))[None, :]
    places, rates = np.zeros(_SIMULATIONS, int), []
    for step, merit in zip([jeffreys, *steps], ahead, strict=True):
        cumulative = np.cumsum(step * merit, axis=1)[places]
        places = (cumulative < chance.random((_SIMULATIONS, 1)) * cumulative[:, -1:]).sum(axis=1)
        rates.append(_RATES[places])
    return rates


def _step(growth: float) -> np.ndarray:
    """The chance of each rate, given that of the stratum before."""
    factors = np.minimum(_EDGES[None, :] / _RATES[:, None], 1)
    return np.diff(factors ** (1 / (_MEAN_DECAY * np.log(growth))), axis=1)
