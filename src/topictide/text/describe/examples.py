"""Choose the posts that stand for each group: one for its headline, and a few unlike it."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

import numpy as np

from topictide.records import SlotPosts
from topictide.text.describe.headlines import headline
from topictide.text.describe.vectors import Vectors, first_largest, products

TYPICAL_POSTS = 5
_SHORTLIST = 24
_MOST_READ = 8  # candidates cleaned for one headline, once it has a usable one
_SAME_HEADLINE = 0.6  # the share of their words that two lines have in common
_SAME_POST = 0.8  # cosine
_SHORT_POST = 300  # characters
_SUBJECT, _OFF_SUBJECT = (0.4, 0.3, 0.2, 0.15, 0.1), 0.2  # for a line with the first keywords
_ROOT = 5  # letters of a keyword stand for all its forms
_SHARED = 24  # characters from the middle of a line are in any copy of it
_WORD = re.compile(r"\w{3,}")


class Lines(dict[int, tuple[str, float]]):
    """The `headline` of each post of a slot, by its place. Only those asked for are cleaned."""

    def __init__(self, posts: SlotPosts) -> None:
        self._posts = posts

    def __missing__(self, place: int) -> tuple[str, float]:
        line = self[place] = headline(self._posts.titles[place], self._posts.texts[place])
        return line

    def raw(self, place: int) -> str:
        return self._posts.titles[place] or self._posts.texts[place]

    def on_subject(self, place: int, keywords: list[str]) -> float:
        """Say from 0 to 1 how well a long post's line keeps to the subject that its text has."""
        if not self._posts.titles[place] and len(self._posts.texts[place]) <= _SHORT_POST:
            return 1.0
        line = self[place][0].lower()
        held = (weight for weight, word in zip(_SUBJECT, keywords) if word[:_ROOT] in line)  # noqa: B905
        return min(_OFF_SUBJECT + sum(held), 1)


class FrontPage:
    """The headlines given out in one slot. It holds a line if it has a near copy of it."""

    def __init__(self) -> None:
        self._lines: list[frozenset[str]] = []
        self._lines_with: dict[str, list[int]] = defaultdict(list)

    def add(self, line: str) -> None:
        words = _words(line)
        for word in words:
            self._lines_with[word].append(len(self._lines))
        self._lines.append(words)

    def __contains__(self, line: str) -> bool:
        words = _words(line)
        # A near copy lacks few of the words, so it has one of the rarest.
        rarest = sorted(map(self._lines_with.__getitem__, words), key=len)
        for other in set().union(*rarest[: len(words) - int(_SAME_HEADLINE * len(words)) + 1]):
            common = len(words & self._lines[other])
            if common >= _SAME_HEADLINE * (len(words) + len(self._lines[other]) - common):
                return True
        return False


@lru_cache(_MOST_READ)
def _words(line: str) -> frozenset[str]:
    return frozenset(_WORD.findall(line.lower()) or [line])


def _is_cleaner(copy: str, line: str) -> bool:
    """Say if a copy has the end that was cut off a line, or lacks what was put before it."""
    if copy.endswith("…"):
        return False
    if line.endswith("…"):
        return line[-_SHARED:-1] in copy
    added = line.removesuffix(copy)
    # What was put there ends in a sign or a shout. Otherwise the copy has lost its subject.
    is_apart = not added.rstrip()[-1:].isalnum() or added.isupper()
    return 0 < len(added) < len(copy) and is_apart and not copy[0].islower()


class Shortlists:
    """Each group's best documents, the best first. An entry is a place in all the lists, joined."""

    def __init__(self, vectors: Vectors, merit: np.ndarray, groups: np.ndarray) -> None:
        members = np.flatnonzero(groups >= 0)
        members = members[np.lexsort((-merit[members], groups[members]))]
        ranks = np.arange(len(members)) - np.searchsorted(groups[members], groups[members])
        self._vectors, self._documents = vectors, members[ranks < _SHORTLIST]
        self._groups, self._merits = groups[self._documents], merit[self._documents]
        self._starts = np.flatnonzero(np.diff(self._groups, prepend=-1))
        self.posts = vectors.first_posts[self._documents]

    def headlines(
        self,
        lines: Lines,
        order: np.ndarray,
        page: FrontPage | None = None,
        keywords: list[list[str]] | None = None,
    ) -> tuple[list[str], np.ndarray]:
        """Return each group's best line, or "" for none, and the entry that it is from.

        The groups choose in this `order`, and with a `page` none repeats an earlier one.
        """
        posts, merits = self.posts.tolist(), self._merits.tolist()
        edges = [*self._starts.tolist(), len(posts)]
        chosen, leads = [""] * len(order), edges[:-1]
        for group in order.tolist():
            best, entries = -1.0, range(edges[group], edges[group + 1])
            for entry in entries:
                if merits[entry] <= best or (chosen[group] and entry - entries[0] >= _MOST_READ):
                    break
                line, quality = lines[posts[entry]]
                if line.endswith("…"):
                    posts[entry] = self.posts[entry] = self._uncut(lines, entry)
                    line, quality = lines[posts[entry]]
                worth = merits[entry] * quality
                if keywords and worth > best:
                    worth *= lines.on_subject(posts[entry], keywords[group])
                if line and worth > best and (page is None or line not in page):
                    chosen[group], leads[group], best = line, entry, worth
            middle = chosen[group][max(len(chosen[group]) - _SHARED, 0) // 2 :][:_SHARED]
            for entry in entries if len(middle) == _SHARED else ():
                if entry != leads[group] and middle in lines.raw(posts[entry]):
                    line = lines[posts[entry]][0]
                    if _is_cleaner(line, chosen[group]) and (page is None or line not in page):
                        chosen[group], leads[group] = line, entry
            if page is not None:
                page.add(chosen[group])
        return chosen, np.array(leads, int)

    def _uncut(self, lines: Lines, entry: int) -> int:
        """Return the post that has the end of this entry's text, if its document has one."""
        posts = self._vectors.wordings(self._documents[entry])
        whole = (post for post in posts[:_SHORTLIST] if not lines[post][0].endswith("…"))
        return next(whole, int(self.posts[entry]))

    def varied(self, leads: np.ndarray) -> list[list[int]]:
        """Return each group's lead post, then the best that repeat least of those chosen."""
        listed = self._vectors.units[self._documents]
        chosen, repeated = [leads], np.zeros(len(self._documents))
        for _ in range(TYPICAL_POSTS - 1):
            repeated = np.maximum(repeated, products(listed, listed, chosen[-1][self._groups]))
            repeated[chosen[-1]] = 1.0
            worth = np.where(repeated < _SAME_POST, self._merits * (1 - repeated), -1.0)
            best = first_largest(worth, self._starts)
            if (worth[best] < 0).all():
                break
            chosen.append(np.where(worth[best] >= 0, best, leads))
        entries = np.column_stack(chosen)
        is_new = entries != leads[:, None]
        is_new[:, 0] = True
        posts = self.posts[entries[is_new]].tolist()
        return [posts[a:b] for a, b in pairwise([0, *np.cumsum(is_new.sum(axis=1)).tolist()])]
