"""Help with defining a story: which posts are like some examples, and what would widen a query."""

import numpy as np
import polars as pl

from topictide.errors import TopictideError
from topictide.store.edits import Profile
from topictide.store.session import Session
from topictide.view import likeness
from topictide.view.reader import View

_SUGGESTED = 8
_COMMON = 0.02  # A suggested term is in at least this share of the matches,
_PRECISE = 0.2  # and at least this share of the posts that have it are matches.


def learn(view: View, examples: list[int]) -> tuple[Profile, list[int]]:
    """Return a profile that tells the examples' like from other posts, and the keys that fit it."""
    session = view.session
    related = _related(view, examples)
    profile = likeness.contrast(session, related).profile()
    if not profile.weights:
        raise TopictideError("no word sets these posts apart from the rest; give other examples")
    keys, scores = likeness.of_every_post(session, profile)
    least = _best_cut(scores, np.isin(keys, related))
    return Profile(profile.weights, least), keys[scores >= least].tolist()


def _related(view: View, examples: list[int]) -> list[int]:
    """Add the examples' strands, and any story that they are spread over."""
    places = view.of_posts(examples).filter(~pl.col("story").is_in(view.defined))
    strands = places["strand"].drop_nulls().unique().to_list()
    spots = pl.coalesce("strand", -pl.col("post")).n_unique()
    wide = places.group_by("story").agg(spots=spots).filter(pl.col("spots") > 1)["story"].to_list()
    in_strands = view.of_posts(view.session.members.of_strands(strands)).drop_nulls("strand")
    return sorted({*examples, *in_strands["post"], *view.keys_of(*wide)})


def _best_cut(scores: np.ndarray, is_related: np.ndarray) -> float:
    """Return the least score of the set of posts that has the best F1 against the related ones."""
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    f1 = np.cumsum(is_related[order]) / (np.arange(1, len(order) + 1) + is_related.sum())
    f1[:-1][np.diff(scores[order]) == 0] = -1  # A cut can't part equal scores.
    return float(scores[order[f1.argmax()]])


def suggestions(session: Session, keys: list[int], n_posts: int) -> list[str]:
    """Return terms that are at home among the matches, and are also in some other posts."""
    if not 1 < len(keys) < n_posts:
        return []
    found = likeness.contrast(session, keys)
    inside, outside = found.inside * len(keys), found.outside * (n_posts - len(keys))
    precision = inside / (inside + outside)
    is_fit = found.is_outside & (precision >= _PRECISE) & (found.inside >= _COMMON) & (inside > 1)
    best = np.argsort(-(precision**2) * np.sqrt(found.inside * outside) * is_fit, kind="stable")
    return [found.terms[at] for at in best[:_SUGGESTED] if is_fit[at]]
