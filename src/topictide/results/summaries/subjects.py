"""What `--focus` and `--without` name in a run: chains and words."""

import dataclasses
import operator
import re
from collections import Counter
from collections.abc import Iterable
from sqlite3 import Connection

from topictide.results.stories import Archive
from topictide.errors import TopictideError
from topictide.records import KEYWORDS
from topictide.store import summaries
from topictide.results.summaries.steering import Weights, weights_of


@dataclasses.dataclass(frozen=True)
class Subjects:
    chains: list[int]
    words: Weights

    @classmethod
    def read(cls, option: str, given: object, archive: Archive) -> "Subjects":
        """A number is a chain, since no number is ever a term."""
        items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        chains, words = [], []
        for item in (item for item in items if item is not None):
            for piece in filter(None, re.split(r"[\s,;]+", str(item))):
                if re.fullmatch(r"#?[0-9]{1,18}", piece):
                    chains.append(chain_in(archive, int(piece.lstrip("#"))))
                else:
                    words.append(piece)
        return cls(sorted(set(chains)), dict(sorted(weights_of(option, words).items())))

    def shown(self) -> list[str]:
        return [*(f"#{chain}" for chain in self.chains), *self.words]

    def beside(self, connection: Connection, archive: Archive, story: int) -> Weights:
        """Return the words, and those of each chain's top terms that set it apart from `story`."""
        weights: Weights = {}
        own = _shares(connection, archive, story) if self.chains else Counter()
        for chain in self.chains:
            excess = _shares(connection, archive, chain) - (Counter() if chain == story else own)
            weights |= weights_of("terms", excess.most_common(KEYWORDS))
        return weights | self.words


def chain_in(archive: Archive, chain: object) -> int:
    if isinstance(chain, bool) or not hasattr(chain, "__index__"):
        raise TopictideError(f"a chain is given by its id, a whole number, not {chain!r}")
    return archive.story(operator.index(chain)).chain["chain"]


def _shares(connection: Connection, archive: Archive, chain: int) -> Counter[str]:
    whole_run = archive.bounds(0, len(archive.slots) - 1)
    return summaries.shares(connection, archive.members(chain), *whole_run)
