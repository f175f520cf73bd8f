"""Name each settled story after its leading chain, and say which story holds each other chain."""

from collections import Counter

from topictide.records import UNLED_STORIES
from topictide.tracking.settling import SEEDED

_UNLED_IDS = 1_000_000


def story_ids(
    pairs: Counter[tuple[int, int]], fewest: int
) -> tuple[dict[int, int], dict[int, int]]:
    """Return the id of each story that is large enough, and the story that has most of a chain.

    `pairs` counts the posts by chain and story.
    """
    chains, sizes = Counter[int](), Counter[int]()
    for (chain, story), posts in pairs.items():
        chains[chain] += posts
        sizes[story] += posts
    stories = {story for story, posts in sizes.items() if story > 0 and posts >= fewest}
    shared = {pair: n for pair, n in sorted(pairs.items()) if pair[0] > 0 and pair[1] in stories}
    homes = {chain: story for (chain, story), posts in shared.items() if 2 * posts > chains[chain]}
    ids = {story: story for story in stories if story < SEEDED}
    taken = set(ids)
    # A chain that is mostly in the story comes first. One that is mostly in another never leads.
    for chain, story in sorted(shared, key=lambda pair: (pair[0] not in homes, -shared[pair])):
        if story not in ids and chain not in taken and homes.get(chain, story) == story:
            ids[story] = chain
            taken.add(chain)
    for story in sorted(stories - ids.keys()):
        ids[story] = UNLED_STORIES + 1 + story % _UNLED_IDS
        while ids[story] in taken:
            ids[story] += 1
        taken.add(ids[story])
    return ids, {chain: ids[story] for chain, story in homes.items() if chain not in taken}
