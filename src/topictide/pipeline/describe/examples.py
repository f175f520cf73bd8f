"""Choose the posts that stand for each story: one for its headline, and a few unlike it."""

import re
from collections import Counter, defaultdict
from itertools import chain

import numpy as np
from scipy import sparse

from topictide.matrices import row_of_entries
from topictide.pipeline.describe.headlines import headline
from topictide.records import SlotPosts

TYPICAL_POSTS = 5
_SHORTLIST = 24
_MOST_READ = 8  # candidates cleaned for one headline, once it has a usable one
_SAME_HEADLINE = 0.6  # the share of their words that two lines have in common
_SAME_POST = 0.8  # cosine
_WORD = re.compile(r"\w{3,}")


def shortlists(
    merit: np.ndarray, story_of_document: np.ndarray, n_stories: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return a row for each story of its best documents and their merits, both padded with -1."""
    members = np.flatnonzero(story_of_document >= 0)
    members = members[np.lexsort((-merit[members], story_of_document[members]))]
    stories = story_of_document[members]
    ranks = np.arange(len(members)) - np.searchsorted(stories, stories)
    listed = ranks < _SHORTLIST
    documents = np.full((n_stories, _SHORTLIST), -1)
    documents[stories[listed], ranks[listed]] = members[listed]
    return documents, np.append(merit, -1.0)[documents]


class FrontPage:
    """Gives out the headlines of one slot, none a near copy of an earlier one."""

    def __init__(self, posts: SlotPosts) -> None:
        self._posts = posts
        self._sizes: list[int] = []
        self._lines_with: dict[str, list[int]] = defaultdict(list)

    def add(self, places: list[int], merits: list[float]) -> tuple[str, int]:
        """Return the best line of these posts, or "" for none, and which post it is from."""
        best, lead, best_merit = "", 0, -1.0
        for number, (place, merit) in enumerate(zip(places, merits, strict=True)):
            if merit <= best_merit or (best and number >= _MOST_READ):
                break
            line, quality = headline(self._posts.titles[place], self._posts.texts[place])
            if line and merit * quality > best_merit and not self._has(_words(line)):
                best, lead, best_merit = line, number, merit * quality
        words = _words(best)
        for word in words:
            self._lines_with[word].append(len(self._sizes))
        self._sizes.append(len(words))
        return best, lead

    def _has(self, words: set[str]) -> bool:
        shared = Counter(chain.from_iterable(self._lines_with.get(word, ()) for word in words))
        return any(
            common >= _SAME_HEADLINE * (len(words) + self._sizes[line] - common)
            for line, common in shared.items()
        )


def _words(line: str) -> set[str]:
    return set(_WORD.findall(line.lower())) or {line}


def varied(
    vectors: sparse.csr_array, documents: np.ndarray, merits: np.ndarray, leads: np.ndarray
) -> list[list[int]]:
    """Choose from each shortlist its lead, then the best that repeat least of those chosen."""
    stories = np.arange(len(documents))
    cosines = _cosines_within(vectors, documents)
    chosen, repeated = [leads], np.zeros(documents.shape)
    for _ in range(TYPICAL_POSTS - 1):
        repeated = np.maximum(repeated, cosines[stories, chosen[-1]])
        repeated[stories, chosen[-1]] = 1.0
        worth = np.where((documents >= 0) & (repeated < _SAME_POST), merits * (1 - repeated), -1.0)
        chosen.append(np.where(worth.max(axis=1) >= 0, worth.argmax(axis=1), leads))
    return [list(dict.fromkeys(row)) for row in np.column_stack(chosen).tolist()]


def _cosines_within(vectors: sparse.csr_array, documents: np.ndarray) -> np.ndarray:
    """Return stories x shortlist x shortlist."""
    stories, ranks = np.nonzero(documents >= 0)
    listed = vectors[documents[stories, ranks]]
    # With columns of its own for each story, one product holds only the pairs that are wanted.
    keys = stories[row_of_entries(listed)] * vectors.shape[1] + listed.indices
    used, columns = np.unique(keys, return_inverse=True)
    apart = sparse.csr_array((listed.data, columns, listed.indptr), (len(stories), len(used)))
    pairs = (apart @ apart.T).tocoo()
    cosines = np.zeros((*documents.shape, _SHORTLIST))
    cosines[stories[pairs.row], ranks[pairs.row], ranks[pairs.col]] = pairs.data
    return cosines
