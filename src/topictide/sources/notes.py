"""What one call learns about its inputs, to tell the user once however many files there are."""

import logging
from collections import Counter, defaultdict
from typing import NamedTuple

from topictide.sources.faults import printable

# The names of the columns, best first, for each role in which the usual names mislead.
Choice = dict[str, list[str]]

_log = logging.getLogger("topictide")
_NAMED = 20  # files, for each reason why they are not read


class Workspace(NamedTuple):
    """What a Slack export says of itself."""

    names: dict[str, str]  # of users and public channels, by id
    private: set[str]  # the names and ids of channels


class Notes:
    def __init__(self, choices: dict[str, Choice] | None = None) -> None:
        self.choices = choices or {}  # by set of columns, so that like files are read alike
        self.workspaces: dict[str, Workspace] = {}
        self.files: set[str] = set()  # the real paths of those that have been read
        self.unread: defaultdict[str, list[str]] = defaultdict(list)  # files, by the reason
        self.most_named: int | None = _NAMED
        self.counts: Counter[str] = Counter()
        self.repaired = self.posts = self.empty = 0
        self.times = self.years = 0  # those that are read, and those of them that are only a year
        self.columns: dict[str, None] = {}  # of the first records of each input
        self.roles: dict[str, list[str]] = {}  # the columns that the first table is read by
        self.chosen: dict[str, str] = {}  # how the input is read, with the first file that is so

    @property
    def are_years(self) -> bool:
        """Shorter slots would show a rise on each first of January."""
        return self.years * 10 > self.times

    def take_chosen(self) -> list[str]:
        lines = [printable(f"{source}: {how}") for how, source in self.chosen.items() if source]
        self.chosen = dict.fromkeys(self.chosen, "")
        return lines

    def conclude(self) -> None:
        for reason, files in self.unread.items():
            named = ", ".join(files[: self.most_named])
            if more := len(files[self.most_named or len(files) :]):
                named += f", and {more:,} more, which `topictide read` lists"
            _log.warning(printable(f"not read ({reason}): {named}"))
        self.counts["texts that were encoded twice, and are repaired"] = self.repaired
        self.counts["posts that have only a year, and count on its first day"] = (
            self.years if self.years < self.times else 0
        )
        for what, count in (+self.counts).items():
            _log.warning(f"{what}: {count:,}")
        if self.empty * 4 > self.posts:
            _log.warning(f"{self.empty:,} of {self.posts:,} posts are empty; see --text-field")
