"""The regression behind `trends`: against a slow reference, and by its coverage."""

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import false_discovery_control, t

from topictide.analysis.trends.regression import Regression, false_discovery_rates


def effect(y, x, clusters, *controls):
    design = sparse.csr_array(np.column_stack([np.ones(len(x)), *controls]))
    return Regression(sparse.csr_array(y * 1.0), design, clusters).effect(x * 1.0)


def slow_error(y, x, clusters, control):
    design = np.column_stack([x, np.ones(len(x)), control])
    weights, hat = np.linalg.pinv(design)[0], design @ np.linalg.pinv(design)
    residuals, variance = y - hat @ y, 0
    for one in np.unique(clusters):
        own = weights * (clusters == one)
        variance += (own @ residuals) ** 2 / (1 - own @ hat @ own / (own @ own))
    return weights @ y, variance**0.5


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_a_slow_sandwich(seed):
    chance = np.random.default_rng(seed)
    authors, control = chance.integers(40, size=600), chance.normal(size=600)
    x = authors % 2 + 0.1 * control
    y = chance.normal(size=40)[authors] + 0.3 * x + control + chance.normal(size=600)
    found = effect(y[:, None], x, [authors], control)
    estimate, error = slow_error(y, x, authors, control)
    assert found.estimate[0] == pytest.approx(estimate)
    assert t.ppf(0.975, 38) <= (found.high[0] - estimate) / error <= t.ppf(0.975, 20)


def test_equal_clusters_give_the_t_test_of_their_means():
    chance, authors = np.random.default_rng(0), np.arange(8).repeat(50)
    y = 3 * chance.normal(size=8)[authors] + chance.normal(size=400)
    means = y.reshape(2, 4, 50).mean(axis=2)
    reach = t.ppf(0.975, 6) * np.sqrt(means.var(axis=1, ddof=1).sum() / 4)
    found = effect(y[:, None], authors >= 4, [authors])
    assert found.high[0] - found.estimate[0] == pytest.approx(reach)


@pytest.mark.parametrize("n_authors", [6, 20, 200])
@pytest.mark.parametrize("skew", [0, 1.5])
@pytest.mark.parametrize("over_time", [False, True])
def test_intervals_cover_a_planted_difference_among_authors_who_repeat_themselves(
    n_authors, skew, over_time
):
    chance, size, draws, covered = np.random.default_rng(n_authors), 2_000, 100, []
    for _ in range(6):
        busy = chance.lognormal(0, skew, n_authors)
        authors = np.append(
            np.arange(n_authors), chance.choice(n_authors, size, p=busy / busy.sum())
        )
        x = (authors % 2) * 1.0
        if over_time:
            x = (chance.random(n_authors)[authors] + chance.random(len(authors))) / 2
        rates = chance.beta(1.5, 6, (n_authors, draws))[authors] * 0.9 + 0.1 * x[:, None]
        found = effect(chance.random(rates.shape) < rates, x, [authors, np.arange(len(x))])
        covered.append((found.low <= 0.1) & (found.high >= 0.1))
    assert np.mean(covered) >= 0.92


@pytest.mark.parametrize("share", [0.002, 0.03, 0.4])
@pytest.mark.parametrize("group", [0.01, 0.5])
def test_no_difference_is_seldom_found_however_rare_the_subject_or_the_group(share, group):
    chance = np.random.default_rng(1)
    found = effect(
        chance.random((3_000, 600)) < share, chance.random(3_000) < group, [np.arange(3_000)]
    )
    assert np.mean(found.p < 0.05) <= 0.07


def test_copies_add_no_certainty():
    chance = np.random.default_rng(2)
    y, x, texts = chance.random((300, 3)) < 0.3, chance.random(300) < 0.5, np.arange(300)
    once = effect(y, x, [texts])
    copied = effect(y.repeat(20, 0), x.repeat(20), [np.arange(6_000), texts.repeat(20)])
    assert copied.high == pytest.approx(once.high, abs=0.005)


def test_what_the_data_cannot_tell_is_not_told():
    y, x = np.random.default_rng(3).random((60, 2)), np.arange(60) < 10
    alone = effect(y, x, [np.arange(60) // 10])
    assert np.isfinite(alone.estimate).all() and np.isnan(alone.p).all()
    assert np.isnan(effect(y, x, [np.arange(60)], x).estimate).all()
    assert effect(0 * y, x, [np.arange(60)]).p.tolist() == [1, 1]


def test_q_values_are_benjamini_and_hochbergs():
    p = np.random.default_rng(4).random(50) ** 3
    q = false_discovery_rates(np.append(np.nan, p))
    assert np.isnan(q[0]) and q[1:] == pytest.approx(false_discovery_control(p))
