"""Draw a story's coding sheet: some of its posts, its near misses and the rest, shuffled."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from topictide.errors import TopictideError
from topictide.queries.stories import Stories, no_main_posts
from topictide.settings import checked, whole_number
from topictide.store.draws import Draw, fingerprint
from topictide.view import likeness
from topictide.wording import called

_FEWEST, _MOST = 10, 50_000
_INSIDE = 0.4  # of a sheet are the story's own posts
_STRATA = 7  # of the other posts
_NEAREST = 0.15  # of the story's size is that of the first of them
_QUIET = 0.02  # of the story's peak counts as its volume where it has no post
_LONGEST_TEXT = 30_000  # what a spreadsheet's cell holds


def draw(stories: Stories, wanted: Any, size: Any) -> Draw:
    size = checked("size", size, partial(whole_number, low=_FEWEST, high=_MOST))
    story, session = stories.require_shown(stories.find(wanted)), stories.session
    if not stories.posts_in(story):
        raise TopictideError(no_main_posts(story))
    # Each draw is a new one, and the same commands on the same run give the same draws.
    chance = np.random.default_rng([stories.settings.seed, story, session.draws.count()])
    inside, outside = lined_up(stories, story)
    # A sheet goes to coders, so it has no hidden or excluded post.
    own, others = (keys[~np.isin(keys, stories.withheld)] for keys in (inside, outside))
    if not len(own):
        raise TopictideError(
            f"every post of {called(story)} is hidden or excluded, so none is drawn"
        )
    sizes, posts, strata = stratified(own, others, size, chance)
    withheld = len(inside) + len(outside) - sum(sizes)
    return Draw(story, fingerprint(inside.tolist()), sizes, posts, strata, withheld)


def lined_up(stories: Stories, story: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys of the story's posts, and of all others from the likeliest miss on.

    That is by a post's words, by those of its own story, and by how busy this one was then.
    """
    inside = stories.keys_of(story)
    profile = likeness.contrast(stories.session, inside).profile()
    keys, scores = likeness.of_every_post(stories.session, profile)
    own = stories.story_slots("posts", [story])
    posts = np.bincount(own["place"], own["posts"], len(stories.slots))
    volume = np.convolve(posts, [0.3, 1, 0.3])[1:-1]
    words = pl.col("words")
    with_kin = (words + words.mean().over("story")) / 2
    others = (
        stories.placed(stories.with_home(stories.session.tables.read("assigned")))
        .join(pl.DataFrame({"post": keys, "words": scores}), on="post")
        .filter(~pl.col("post").is_in(inside))
        .with_columns(words=pl.when(pl.col("story").is_null()).then(words).otherwise(with_kin))
    )
    busy = (volume / volume.max() + _QUIET)[others["place"].to_numpy()] ** 0.25
    # Among posts that share no word with it, the time alone decides.
    merit = ((others["words"].to_numpy() + 1e-3) * busy).round(6)
    outside = others["post"].to_numpy()
    return np.array(inside), outside[np.lexsort((outside * 7_919 % 100_003, -merit))]


def stratified(
    inside: np.ndarray, outside: np.ndarray, size: int, chance: np.random.Generator
) -> tuple[list[int], list[int], list[int]]:
    """Return the size of each stratum, and the shuffled sample with each post's stratum."""
    from_inside = min(len(inside), max(round(_INSIDE * size), size - len(outside)))
    left = size - from_inside
    nearest = min(max(left / _STRATA, _NEAREST * len(inside), 1), len(outside) / _STRATA)
    ends = np.geomspace(max(nearest, 1), max(len(outside), 1), _STRATA).round().astype(int)
    strata = [outside[start:end] for start, end in pairwise([0, *ends])]
    strata = [stratum for stratum in strata if len(stratum)]
    drawn = [chance.choice(inside, from_inside, replace=False)]
    for place, stratum in enumerate(strata):
        later = sum(map(len, strata[place + 1 :]))
        share = min(len(stratum), max(left // (len(strata) - place), left - later))
        drawn.append(chance.choice(stratum, share, replace=False))
        left -= share
    order = chance.permutation(sum(map(len, drawn)))
    of_posts = np.repeat(np.arange(len(drawn)), list(map(len, drawn)))
    sizes = [len(inside), *map(len, strata)]
    return sizes, np.concatenate(drawn)[order].tolist(), of_posts[order].tolist()


def sheet(stories: Stories, drawn: Draw) -> pl.DataFrame:
    posts = stories.session.texts.of(drawn.posts)
    rows = [(posts[key][0], one_line(posts[key][1]), None) for key in drawn.posts]
    return pl.DataFrame(rows, dict.fromkeys(("id", "text", "fits"), pl.String), orient="row")


def one_line(text: str) -> str:
    return " ".join(text[:_LONGEST_TEXT].split())
