"""What one call learns about its inputs, to tell the user once however many files there are."""

import logging
from collections import Counter

from topictide.sources.faults import printable

# The names of the columns, best first, for each role in which the usual names mislead.
Choice = dict[str, list[str]]

_log = logging.getLogger("topictide")


class Notes:
    def __init__(self, choices: dict[str, Choice] | None = None) -> None:
        self.choices = choices or {}  # by set of columns, so that like files are read alike
        self.users: dict[str, dict[str, str]] = {}  # each Slack workspace's names, by id
        self.counts: Counter[str] = Counter()
        self.repaired = self.posts = self.empty = 0
        self.years_only = True
        self.chosen: dict[str, str] = {}  # how the input is read, with the first file that is so

    def take_chosen(self) -> list[str]:
        lines = [printable(f"{source}: {how}") for how, source in self.chosen.items() if source]
        self.chosen = dict.fromkeys(self.chosen, "")
        return lines

    def conclude(self) -> None:
        self.counts["texts that were encoded twice, and are repaired"] = self.repaired
        for what, count in (+self.counts).items():
            _log.warning(f"{what}: {count:,}")
        if self.empty * 4 > self.posts:
            _log.warning(f"{self.empty:,} of {self.posts:,} posts are empty; see --text-field")
