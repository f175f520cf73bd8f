"""Least squares for many outcomes at once, with errors that allow for clusters of posts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import stdtr, stdtrit

_NOTHING = 1e-9  # of a sum of squares is left by rounding


class Estimates(NamedTuple):
    """Per outcome. NaN stands for what the data can't tell."""

    estimate: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray


class Regression:
    def __init__(
        self, outcomes: sparse.csr_array, controls: sparse.csr_array, clusters: Sequence[np.ndarray]
    ) -> None:
        """Each has a row per post. `controls` holds the constant. `clusters` are one or two."""
        self._outcomes, self._controls = outcomes, controls
        self._inverse = np.linalg.pinv((controls.T @ controls).toarray(), 1e-10, hermitian=True)
        self._products = (controls.T @ outcomes).toarray()
        self._fitted = self._inverse @ self._products
        self._clusters = [np.unique(one, return_inverse=True)[1] for one in clusters]
        if len(clusters) == 2:
            both = self._clusters[0] * len(clusters[0]) + self._clusters[1]
            self._clusters.append(np.unique(both, return_inverse=True)[1])

    def effect(self, x: np.ndarray) -> Estimates:
        """Estimate how much more of each outcome goes with one more of `x`, with a 95% interval."""
        outcomes, unknown = self._outcomes, np.full(self._outcomes.shape[1], np.nan)
        own = x - self._controls @ (self._inverse @ (self._controls.T @ x))
        if (squares := own @ own) <= _NOTHING * (x @ x):
            return Estimates(unknown, unknown, unknown, unknown)
        weights = own / squares
        estimate = weights @ outcomes
        found = [self._variance(weights, own, estimate, one) for one in self._clusters]
        if (freedom := min(degrees for _, degrees in found)) < 0.5:
            return Estimates(estimate, unknown, unknown, unknown)
        variances = [variance for variance, _ in found]
        if len(variances) == 3:  # Cameron, Gelbach and Miller (2011)
            variances[2] = variances[0] + variances[1] - variances[2]
        # A small group with none of a rare subject shows no scatter, and is not sure for that.
        scatter = outcomes.power(2).sum(axis=0) - (self._products * self._fitted).sum(axis=0)
        pooled = (scatter - estimate**2 * squares) / len(x) / squares
        error = np.sqrt(np.max([*variances, pooled], axis=0).clip(1e-24))
        reach = stdtrit(freedom, 0.975) * error
        p = 2 * stdtr(freedom, -np.abs(estimate.round(12)) / error)
        return Estimates(estimate, estimate - reach, estimate + reach, p)

    def _variance(
        self, weights: np.ndarray, own: np.ndarray, estimate: np.ndarray, clusters: np.ndarray
    ) -> tuple[np.ndarray, float]:
        """Return the sandwich estimate and its degrees of freedom, after Bell and McCaffrey (2002).

        A cluster draws the fit towards itself, so its residuals are widened by its leverage.
        """
        sums = sparse.csr_array((weights, (clusters, np.arange(len(weights)))))
        observed, controls, own_sums = sums @ self._outcomes, sums @ self._controls, sums @ own
        sizes = np.bincount(clusters, weights**2)
        explained = own_sums**2 / (own @ own)
        for first in range(0, len(sizes), 5_000):
            some = controls[first : first + 5_000]
            explained[first : first + 5_000] += some.multiply(some @ self._inverse).sum(axis=1)
        left = np.where(
            sizes > _NOTHING * sizes.sum() / len(sizes), 1 - explained / sizes.clip(1e-300), 1
        )
        # A cluster that is a whole side of the contrast leaves no residual to judge it by.
        if (is_whole := left < 1e-6).any() and sizes[is_whole].sum() > 1e-3 * sizes.sum():
            return estimate, 0.0
        widths = np.where(is_whole, 0, 1 / left.clip(1e-6))
        design = sparse.csr_array(sparse.hstack([controls, own_sums[:, None]]))
        weighed, slopes = (
            sparse.csr_array(design * widths[:, None]),
            np.vstack([self._fitted, estimate]),
        )
        variance = (
            widths @ observed.power(2)
            - 2 * ((weighed.T @ observed).toarray() * slopes).sum(axis=0)
            + (slopes * ((weighed.T @ design) @ slopes)).sum(axis=0)
        )
        # What each cluster adds to the variance, if its posts are half alike.
        parts = sizes + np.bincount(clusters, weights) ** 2
        return variance, (parts @ left) ** 2 / ((parts**2) @ left)


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Return Benjamini and Hochberg's q values. NaN is no test."""
    order = np.argsort(p, kind="stable")[: np.isfinite(p).sum()]
    q = np.full(len(p), np.nan)
    q[order] = np.minimum.accumulate((p[order] * len(order) / np.arange(1, len(order) + 1))[::-1])[
        ::-1
    ]
    return q
