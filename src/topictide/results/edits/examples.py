"""Learn from a few example posts which others are like them."""

import numpy as np
import polars as pl

from topictide.errors import TopictideError
from topictide.results import likeness
from topictide.results.stories import Stories
from topictide.store.edits import Profile


def learn(stories: Stories, examples: list[int]) -> tuple[Profile, list[int]]:
    """Return a profile that tells the examples' kin from other posts, and the keys that fit it."""
    session = stories.session
    kin = _kin(stories, examples)
    profile = likeness.contrast(session, kin).profile()
    if not profile.weights:
        raise TopictideError("no word sets these posts apart from the rest; give other examples")
    keys, scores = likeness.of_every_post(session, profile)
    least = _best_cut(scores, np.isin(keys, kin))
    return Profile(profile.weights, least), keys[scores >= least].tolist()


def _kin(stories: Stories, examples: list[int]) -> list[int]:
    """Add the examples' strands, and any story that they are spread over."""
    places = stories.of_posts(examples).filter(~pl.col("story").is_in(stories.defined))
    strands = places["strand"].drop_nulls().unique().to_list()
    spots = pl.coalesce("strand", -pl.col("post")).n_unique()
    wide = places.group_by("story").agg(spots=spots).filter(pl.col("spots") > 1)["story"].to_list()
    posts = stories.session.tables.read("places", strand=strands), stories.read("places", wide)
    return sorted({*examples, *posts[0]["post"], *posts[1]["post"]})


def _best_cut(scores: np.ndarray, is_kin: np.ndarray) -> float:
    """Return the least score of the set of posts that has the best F1 against the kin."""
    order = np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)]
    f1 = np.cumsum(is_kin[order]) / (np.arange(1, len(order) + 1) + is_kin.sum())
    f1[:-1][np.diff(scores[order]) == 0] = -1  # A cut can't part equal scores.
    return float(scores[order[f1.argmax()]])
