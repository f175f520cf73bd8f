"""The link and the image that a story's posts share most."""

import re
from collections.abc import Sequence

import numpy as np

from topictide.records import flattened

# A bare host says nothing of a story. It is often what is left of a link that was cut off.
_PAGE = re.compile(r"https?://(?!t\.co/\w{0,6}$)[^/?]++/?+.", re.IGNORECASE)


def most_shared(
    column: Sequence[str | None], story_of_post: np.ndarray, preference: np.ndarray, n_stories: int
) -> list[str | None]:
    """Return each story's commonest web address. A tie goes to the post of highest `preference`."""
    owners, addresses = flattened(column)
    if not len(owners):
        return [None] * n_stories
    numbers: dict[str, int] = {}
    numbered = np.array([numbers.setdefault(address, len(numbers)) for address in addresses], int)
    is_web = np.array([bool(_PAGE.match(address)) for address in numbers], bool)
    stories = story_of_post[owners]
    items = np.flatnonzero((stories >= 0) & is_web[numbered])
    pairs = numbered[items] * n_stories + stories[items]
    _, pair_of_item, shares = np.unique(pairs, return_inverse=True, return_counts=True)
    items = items[np.lexsort((-preference[owners][items], -shares[pair_of_item]))]
    chosen: list[str | None] = [None] * n_stories
    for item in items[np.unique(stories[items], return_index=True)[1]].tolist():
        chosen[stories[item]] = addresses[item]
    return chosen
