"""Soft spherical k-means, and Ward's joins of its clusters."""

import numpy as np
from scipy import sparse

from topictide.topics.subjects.space import unit

# The factor on a cosine in the softmax. Soft clusters depend less on where they start.
_SHARPNESS = np.geomspace(10, 15, 25)


def refined(points: np.ndarray, centroids: np.ndarray, *, from_afar: bool) -> np.ndarray:
    """Return each point's cluster. Clusters that come to one place are one."""
    for sharpness in _SHARPNESS if from_afar else np.full(len(_SHARPNESS), _SHARPNESS[-1]):
        weights = points @ (sharpness * centroids.T)
        np.exp(weights, out=weights)
        weights /= weights.sum(axis=1, keepdims=True)
        centroids = unit(weights.T @ points)
    # Rounded, so that no processor's last digit decides between equals.
    return numbered((points @ centroids.T).round(6).argmax(axis=1))


def numbered(groups: np.ndarray) -> np.ndarray:
    return np.unique(groups, return_inverse=True)[1]


def indicator(groups: np.ndarray, n_groups: int | None = None) -> sparse.csr_array:
    """Return groups x points."""
    entries = np.ones(len(groups)), (groups, np.arange(len(groups)))
    return sparse.csr_array(entries, (n_groups or groups.max(initial=-1) + 1, len(groups)))


def joined(points: np.ndarray, groups: np.ndarray, most: int, alike: float) -> np.ndarray:
    """Join the pair that loses least, until there are `most`; then those that are so `alike`."""
    sums = indicator(groups) @ points
    while len(sums) > 1:
        lengths, products = np.linalg.norm(sums, axis=1), sums @ sums.T
        if len(sums) > most:
            together = np.sqrt((lengths[:, None] ** 2 + lengths**2 + 2 * products).clip(0))
            merits = together - lengths[:, None] - lengths
        else:
            merits = unit(sums) @ unit(sums).T - alike
        merits[np.tril_indices(len(sums))] = -np.inf
        one, other = np.unravel_index(merits.round(6).argmax(), merits.shape)
        if len(sums) <= most and merits[one, other] < 0:
            break
        sums[one] += sums[other]
        sums, groups = np.delete(sums, other, 0), np.where(groups == other, one, groups)
        groups -= groups > other
    return groups


def parted(points: np.ndarray, groups: np.ndarray, fewest: int) -> np.ndarray:
    """Halve the loosest group along its main direction, until there are `fewest`."""
    while (count := groups.max(initial=-1) + 1) < fewest:
        scatter = np.bincount(groups) - np.linalg.norm(indicator(groups) @ points, axis=1)
        (members,) = (groups == scatter.round(6).argmax()).nonzero()
        own = points[members] - points[members].mean(axis=0)
        sides = (own @ np.linalg.eigh(own.T @ own)[1][:, -1]).round(6)
        if not sides.any():
            break
        groups = groups.copy()
        groups[members[sides * sides[sides.nonzero()[0][0]] < 0]] = count
        if groups.max() < count:
            break
    return groups
