"""Compare two groupings of the same posts, each given as one number per post."""

import warnings

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from topictide.analysis.evaluate.figures import Figure, missing

_MAX_PAIRS_OF_GROUPS = 10_000_000  # the adjustment for chance visits every pair


def ami(one: np.ndarray, other: np.ndarray, note: str) -> Figure:
    sizes = len(np.unique(one)), len(np.unique(other))
    if sizes[0] * sizes[1] > _MAX_PAIRS_OF_GROUPS:
        return missing(f"too many groups to adjust for chance: {sizes[0]:,} and {sizes[1]:,}")
    if min(sizes) == len(one):
        return missing("every post is a group of its own")
    with warnings.catch_warnings():
        # scikit-learn suspects a regression target when most groups are small.
        warnings.simplefilter("ignore", UserWarning)
        return Figure(float(adjusted_mutual_info_score(one, other)), note)


def bcubed(labels: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Return precision and recall. A post in group -1 is a group of its own."""
    groups = np.where(groups < 0, groups.max() + 1 + np.arange(len(groups)), groups)
    alike = _group_sizes(groups * (labels.max() + 1) + labels)
    return float(np.mean(alike / _group_sizes(groups))), float(
        np.mean(alike / _group_sizes(labels))
    )


def _group_sizes(groups: np.ndarray) -> np.ndarray:
    _, group_of_post, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return sizes[group_of_post]
