"""What `--focus` and `--without` name in a run: chains and words."""

import dataclasses
import re
from collections import Counter
from collections.abc import Iterable

from topictide.analysis.summaries.steering import Weights, weights_of
from topictide.queries.stories import Stories
from topictide.records import KEYWORDS


@dataclasses.dataclass(frozen=True)
class Subjects:
    chains: list[int]
    words: Weights

    @classmethod
    def read(cls, option: str, given: object, stories: Stories) -> "Subjects":
        """A number is a chain, since no number is ever a term."""
        items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        chains, words = [], []
        for item in (item for item in items if item is not None):
            for piece in filter(None, re.split(r"[\s,;]+", str(item))):
                if re.fullmatch(r"#?[0-9]{1,18}", piece):
                    chains.append(stories.find(int(piece.lstrip("#"))))
                else:
                    words.append(piece)
        return cls(sorted(set(chains)), dict(sorted(weights_of(option, words).items())))

    def shown(self) -> list[str]:
        return [*(f"#{chain}" for chain in self.chains), *self.words]

    def beside(self, stories: Stories, story: int) -> Weights:
        """Return the words, and those of each chain's top terms that set it apart from `story`."""
        weights: Weights = {}
        own = _shares(stories, story) if self.chains else Counter()
        for chain in self.chains:
            excess = _shares(stories, chain) - (Counter() if chain == story else own)
            weights |= weights_of("terms", excess.most_common(KEYWORDS))
        return weights | self.words


def _shares(stories: Stories, chain: int) -> Counter[str]:
    whole_run = stories.bounds(0, len(stories.slots) - 1)
    return stories.session.summaries.shares(stories.chains_of(chain), *whole_run)
