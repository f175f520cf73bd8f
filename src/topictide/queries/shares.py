"""95% intervals for a share of posts, where copies of one text are one piece of evidence."""

from statistics import NormalDist

import numpy as np
import polars as pl

_Z = NormalDist().inv_cdf(0.975)
_FEW = 3  # hits or misses, up to which Wilson's interval is too short on one side


def effective_size(
    hits: pl.Expr, size: pl.Expr, scatter: pl.Expr, squares: pl.Expr, gain: pl.Expr
) -> pl.Expr:
    """Return how many independent posts would tell as much about the share.

    Over the distinct texts, `squares` sums their copies squared, and `scatter` the squares of
    (hits - share x copies). It is the less of Kish's size and Korn and Graubard's (1998).
    A post tells at most `gain` times as much as a yes or no.
    """
    share = hits / size
    by_scatter = pl.when(scatter > 1e-9).then(share * (1 - share) * size**2 / scatter)
    return pl.min_horizontal(gain * size**2 / squares, by_scatter, gain * size)


def interval(share: pl.Series, size: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return Wilson's interval, with Poisson bounds near 0 and 1 (Brown et al., 2001)."""
    p, n = share.to_numpy(), size.to_numpy()
    ends = _low(p, n), 1 - _low(1 - p, n)
    # Rounding must not leave a share of 0 or 1 outside its own interval.
    low, high = np.clip(ends[0], 0, p), np.clip(ends[1], p, 1)
    return pl.Series(low, nan_to_null=True), pl.Series(high, nan_to_null=True)


def _low(p: np.ndarray, n: np.ndarray) -> np.ndarray:
    from scipy.special import gammaincinv  # SciPy is slow to import.

    k = p * n
    wilson = (k + _Z**2 / 2 - _Z * np.sqrt(k * (1 - p) + _Z**2 / 4)) / (n + _Z**2)
    few = (k > 0) & (k <= _FEW + 1e-9)
    wilson[few] = np.minimum(wilson[few], gammaincinv(k[few], 0.05) / n[few])
    return wilson
