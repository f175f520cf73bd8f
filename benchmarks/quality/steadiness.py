"""Two checks of the 20 largest stories that need no labels.

python -m benchmarks.quality.steadiness CORPORA/NAME.jsonl.gz SLOT
"""

import argparse
import random
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import chisquare

import topictide
from benchmarks.quality.streams import Posts, read

_LARGEST, _PARTS = 20, 5


def false_trends(posts: Posts, slot: str) -> int:
    """With their times shuffled, count the stories that differ between fifths of the stream."""
    order = random.Random(0).sample(posts, len(posts))
    moved = [post | {"time": other["time"]} for post, other in zip(order, posts, strict=True)]
    found = _stories(moved, slot).with_columns(part=pl.int_range(pl.len()) * _PARTS // pl.len())
    parts = (found.filter(story=story)["part"] for story in _largest(found))
    return sum(chisquare(np.bincount(own, minlength=_PARTS)).pvalue < 0.001 for own in parts)


def overlap(posts: Posts, slot: str) -> float:
    """Return the stories' mean Dice overlap with their best match in a run less 1% of its posts."""
    chance = random.Random(0)
    fewer = _stories([post for post in posts if chance.random() >= 0.01], slot)
    both = _stories(posts, slot).join(fewer, on="id")
    shared, own, other = (
        pl.len().over(keys) for keys in (["story", "story_right"], "story", "story_right")
    )
    dice = 2 * shared / (own + other) * pl.col("story_right").is_not_null()
    best = both.with_columns(dice=dice).filter(pl.col("story").is_in(_largest(both)))
    return float(best.group_by("story").agg(pl.max("dice"))["dice"].to_numpy().mean())


def _stories(posts: Posts, slot: str) -> pl.DataFrame:
    with topictide.track(posts, slot=slot) as run:
        return run.posts()["id", "story"]


def _largest(posts: pl.DataFrame) -> list[int]:
    sizes = posts["story"].drop_nulls().value_counts().sort("count", "story", descending=True)
    return sizes["story"].head(_LARGEST).to_list()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("slot")
    options = parser.parse_args()
    given = read(options.corpus), options.slot
    print(f"False trends: {false_trends(*given)}. Overlap: {overlap(*given):.3f}")
