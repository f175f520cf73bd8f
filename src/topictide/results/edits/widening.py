"""Terms that would widen a query."""

import numpy as np

from topictide.results import likeness
from topictide.store.session import Session

_SUGGESTED = 8
_COMMON = 0.02  # of the matches have the term,
_TELLING = 0.2  # and this share of the posts that have it are matches


def suggestions(session: Session, keys: list[int], n_posts: int) -> list[str]:
    """Return terms that are at home among the matches, and are also in some other posts."""
    if not 1 < len(keys) < n_posts:
        return []
    found = likeness.contrast(session, keys)
    inside, outside = found.inside * len(keys), found.outside * (n_posts - len(keys))
    precision = inside / (inside + outside)
    is_fit = found.is_outside & (precision >= _TELLING) & (found.inside >= _COMMON) & (inside > 1)
    best = np.argsort(-(precision**2) * np.sqrt(found.inside * outside) * is_fit, kind="stable")
    return [found.terms[at] for at in best[:_SUGGESTED] if is_fit[at]]
