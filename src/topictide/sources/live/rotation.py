"""The files that a growing file has been rotated into."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_NUMBER = r"\d[\d._:T-]*"  # or a date
_PACKED = r"\.(?:gz|bz2|xz|zst|zip)"


class Rotated(NamedTuple):
    """In this order they sort as they were written."""

    modified: int
    size: int
    inode: int
    path: Path
    is_packed: bool

    @property
    def state(self) -> tuple[int, ...]:
        return self[:3]


def state_of(status: os.stat_result) -> tuple[int, int, int]:
    """What changes with a file's content, and not with its name."""
    return status.st_mtime_ns, status.st_size, status.st_ino


class Rotations:
    """Knows them by their names: `posts.csv.1`, `posts.csv-20240131`, or one that it has seen."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._patterns = {rf"{re.escape(path.name)}[._-](?:{_NUMBER}|old)"}

    def learn(self, status: os.stat_result) -> None:
        """Find what this file has been renamed to. Its successors will differ only in numbers."""
        stem = self._path.stem
        for name, other in self._neighbours():
            if os.path.samestat(status, other):
                parts = (re.split(r"\d+", part) for part in name.split(stem, 1))
                patterns = (r"\d+".join(map(re.escape, part)) for part in parts)
                self._patterns.add(re.escape(stem).join(patterns))

    def since(self, modified: int) -> list[Rotated]:
        """Return those written at or after this time, the oldest first."""
        pattern = re.compile(f"(?:{'|'.join(self._patterns)})({_PACKED})?")
        return sorted(
            Rotated(*state_of(status), self._path.with_name(name), bool(match[1]))
            for name, status in self._neighbours()
            if status.st_mtime_ns >= modified and (match := pattern.fullmatch(name))
        )

    def _neighbours(self) -> list[tuple[str, os.stat_result]]:
        found = []
        with suppress(PermissionError):
            for path in self._path.parent.iterdir():
                with suppress(OSError):
                    if path.name != self._path.name and path.is_file():
                        found.append((path.name, path.stat()))
        return found
