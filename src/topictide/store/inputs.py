"""Which files a run was read from, so that nothing is written over them."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from topictide.records import Post, Skipped
from topictide.store.meta import Queries


class Inputs(Queries):
    """Places are kept as digests: a run gets passed around, and should not list its folders."""

    def noting(self, records: Iterable[Post | Skipped]) -> Iterator[Post | Skipped]:
        """Pass the records on, and store where they came from. Call it inside a transaction."""
        known, marks, source = self._meta.get("input_files", {}), {}, ""
        for record in records:
            if record.source != source and (source := record.source) not in marks:
                marks[source] = self._marks(source) if os.path.isfile(source) else []  # noqa: PTH113
            yield record
        if any(not set(new) <= set(known.get(name, ())) for name, new in marks.items()):
            known |= {name: sorted({*known.get(name, ()), *new}) for name, new in marks.items()}
            self._meta.put("input_files", known)

    def include(self, path: Path) -> bool:
        known = self._meta.get("input_files", {})
        if not set(self._marks(path)).isdisjoint(mark for each in known.values() for mark in each):
            return True
        # Older and rebuilt runs have only the names as typed, from an unknown folder.
        names = self._rows("SELECT DISTINCT source FROM posts UNION SELECT source FROM skipped")
        folders = (Path(), self._folder())
        guesses = (folder / name for (name,) in names if name not in known for folder in folders)
        return any(_is_same(guess, path) for guess in guesses)

    def _marks(self, path: str | Path) -> list[str]:
        """The place from the root, and from the run's folder, with which the file may move."""
        places = [os.path.realpath(path)]
        with suppress(ValueError):  # on another drive
            places.append(os.path.relpath(places[0], self._folder()))
        return [hashlib.blake2b(os.fsencode(each), digest_size=8).hexdigest() for each in places]

    def _folder(self) -> Path:
        file = self._value("SELECT CAST(file AS BLOB) FROM pragma_database_list WHERE seq = 0")
        return Path(os.fsdecode(file)).parent


def _is_same(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False
