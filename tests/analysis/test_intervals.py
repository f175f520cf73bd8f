"""Every 95% interval holds a planted truth in at least 92% of 500 draws."""

from functools import cache

import numpy as np
import polars as pl
import pytest
from scipy import stats

import topictide
from tests import invented
from topictide.analysis.validation.drawing import stratified
from topictide.analysis.validation.estimates import estimate
from topictide.queries import shares

DRAWS, LEAST = 500, 0.92
# The story's posts, all posts, its precision, the misses that resemble it and those that don't,
# and the size of the sheet.
SETTINGS = {
    "rare": (60, 30_000, 0.9, 20, 0, 200),
    "rare, with scattered misses": (60, 30_000, 0.9, 20, 100, 200),
    "middling, with scattered misses": (1_500, 30_000, 0.8, 300, 1_000, 200),
    "common": (9_000, 30_000, 0.8, 2_000, 0, 200),
    "common, with scattered misses": (9_000, 30_000, 0.97, 500, 600, 200),
    "mostly missed": (300, 10_000, 0.6, 0, 3_000, 200),
    "a small sheet": (500, 10_000, 0.95, 100, 300, 40),
    "a large sheet of a small run": (150, 1_000, 0.85, 20, 15, 500),
}


@cache
def estimates(*columns):
    return estimate(*map(np.array, columns))


@pytest.mark.slow
@pytest.mark.parametrize("setting", SETTINGS)
def test_validation(setting):
    own, total, precision, near, scattered, size = SETTINGS[setting]
    chance = np.random.default_rng(0)
    inside, outside = np.arange(own), np.arange(own, total)
    likeness = 1 / (1 + np.arange(len(outside)) / max(near, 1)) ** 2
    rates = near * likeness / likeness.sum() + scattered / len(outside)
    fits = chance.random(total) < np.r_[np.full(own, precision), rates]
    truth = fits[inside].mean(), fits[inside].sum() / fits.sum(), fits.sum()
    found = []
    for _ in range(DRAWS):
        sizes, posts, strata = stratified(inside, outside, size, chance)
        found.append(
            estimates(*map(tuple, (sizes, np.bincount(strata), np.bincount(strata, fits[posts]))))
        )
    values, lows, highs = np.array(found).transpose(2, 0, 1)
    held = ((lows <= truth) & (truth <= highs)).mean(axis=0)
    print(setting, held, np.isinf(highs[:, 2]).mean())
    assert held.min() >= LEAST
    # They must say something too: the count is unbiased, and a common story's is bounded closely.
    assert abs(values[:, 2].mean() - truth[2]) < 4 * values[:, 2].std() / DRAWS**0.5
    if setting.startswith("common"):
        assert np.median(highs[:, 2] - lows[:, 2]) < 0.5 * truth[2]


@pytest.mark.parametrize("size", [1, 3, 10, 30, 100, 1_000, 50_000])
def test_a_share_of_independent_posts(size):
    """The exact chance, for rare and common stories."""
    hits = np.arange(size + 1)
    ends = shares.interval(pl.Series(hits / size), pl.Series(np.full(size + 1, float(size))))
    low, high = (end.to_numpy() for end in ends)
    for rate in [*np.geomspace(0.01, size / 2, 200) / size, *np.linspace(0.02, 0.98, 49)]:
        assert stats.binom.pmf(hits[(low <= rate) & (rate <= high)], size, rate).sum() >= LEAST


@pytest.mark.slow
@pytest.mark.parametrize("rate", [0.03, 0.4])
def test_a_share_of_posts_that_are_mostly_reposts(rate):
    """Each slot is one draw: 40 texts, some of them copied many times."""
    chance, posts = np.random.default_rng(0), []
    for day, text in np.ndindex(DRAWS, 40):
        words = f"{'flood' if chance.random() < rate else 'comet'} {text}"
        for _ in range(min(chance.zipf(2), 40)):
            posts.append(invented.post(words, day, f"p{len(posts)}") | {"author": "one"})
    run = topictide.track(posts, slot="1d", window=1, topics=1, iterations=1, workers=1)
    story = run.define("Mine", "flood")
    for by in None, "author":
        rows = run.timeline(level="story", by=by, fill=True).filter(story=story)
        assert len(rows) == DRAWS
        assert (
            rows.select(pl.lit(rate).is_between("share_low", "share_high").mean()).item() >= LEAST
        )
        assert (rows["share_high"] - rows["share_low"]).median() < 0.6
