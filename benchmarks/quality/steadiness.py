"""Two checks of the 20 largest stories and subjects that need no labels.

python -m benchmarks.quality.steadiness CORPORA/NAME.jsonl.gz SLOT
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from scipy.stats import chisquare

import topictide
from benchmarks.quality.streams import Posts, read

_LARGEST, _PARTS = 20, 5
_LEVELS = "story", "subject"


def false_trends(posts: Posts, slot: str) -> Iterator[int]:
    """With their times shuffled, count the groups that differ between fifths of the stream."""
    order = random.Random(0).sample(posts, len(posts))
    moved = [post | {"time": other["time"]} for post, other in zip(order, posts, strict=True)]
    for groups in _groups(moved, slot):
        found = groups.with_columns(part=pl.int_range(pl.len()) * _PARTS // pl.len())
        parts = (found.filter(story=story)["part"] for story in _largest(found))
        yield sum(chisquare(np.bincount(own, minlength=_PARTS)).pvalue < 0.001 for own in parts)


def overlap(posts: Posts, slot: str, draws: int) -> list[float]:
    """Return the groups' mean Dice overlap with their best match in runs less 1% of the posts."""
    whole, found = _groups(posts, slot), []
    for chance in map(random.Random, range(draws)):
        fewer = _groups([post for post in posts if chance.random() >= 0.01], slot)
        found.append([_overlap(a.join(b, on="id")) for a, b in zip(whole, fewer, strict=True)])
    return np.mean(found, axis=0).tolist()


def _overlap(both: pl.DataFrame) -> float:
    shared, own, other = (
        pl.len().over(keys) for keys in (["story", "story_right"], "story", "story_right")
    )
    dice = 2 * shared / (own + other) * pl.col("story_right").is_not_null()
    best = both.with_columns(dice=dice).filter(pl.col("story").is_in(_largest(both)))
    return float(best.group_by("story").agg(pl.max("dice"))["dice"].to_numpy().mean())


def _groups(posts: Posts, slot: str) -> list[pl.DataFrame]:
    with topictide.track(posts, slot=slot) as run:
        return [run.posts().select("id", story=level) for level in _LEVELS]


def _largest(posts: pl.DataFrame) -> list[int]:
    sizes = posts["story"].drop_nulls().value_counts().sort("count", "story", descending=True)
    return sizes["story"].head(_LARGEST).to_list()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("slot")
    parser.add_argument("--draws", type=int, default=3)
    options = parser.parse_args()
    given = read(options.corpus), options.slot
    for row in zip(_LEVELS, false_trends(*given), overlap(*given, options.draws), strict=True):
        print("{}: {} false trends, overlap {:.3f}".format(*row))
