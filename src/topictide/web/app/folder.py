"""The folder whose runs are served. No name leads out of it."""

import os
import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from topictide.errors import TopictideError
from topictide.store.database import Database
from topictide.store.paths import as_path

_SUFFIX = ".tide"
_NAME = re.compile(r'[^\x00-\x1f<>:"/\\|?*.][^\x00-\x1f<>:"/\\|?*]{0,99}')


class Folder:
    def __init__(self, given: str | os.PathLike[str]) -> None:
        path, self.first = as_path(given).resolve(), None
        if not path.is_dir():
            if not path.exists():
                raise TopictideError(f"{given}: no such run or folder")
            with Database(given).peeking():  # which refuses what is no run
                path, self.first = path.parent, path.name
        self.path = path

    def run(self, name: object) -> Path:
        is_run = isinstance(name, str) and (name.endswith(_SUFFIX) or name == self.first)
        with suppress(OSError, ValueError):
            path = self.path / str(name)
            if (
                is_run
                and path.name == name
                and path.resolve().parent == self.path
                and path.is_file()
            ):
                return path
        raise TopictideError(f"this folder has no run called {name!r:.120}")

    def new_run(self, typed: str) -> Path:
        if (
            not _NAME.fullmatch(name := typed.strip().removesuffix(_SUFFIX))
            or not name.isprintable()
        ):
            raise TopictideError(
                'give the run a name of up to 100 characters, without / \\ : * ? " < > |'
            )
        if os.path.lexists(path := self.path / f"{name}{_SUFFIX}"):
            raise TopictideError(
                f"a run is called {name} already; give another name, or add the posts to it"
            )
        return path

    def listing(self) -> list[dict[str, Any]]:
        """The latest is first."""
        found = []
        for name in {*(path.name for path in self.path.glob(f"*{_SUFFIX}")), self.first}:
            with suppress(TopictideError, OSError):
                if name and name.isprintable():
                    found.append(self._facts(self.run(name)))
        return sorted(found, key=lambda row: (row["changed"], row["name"]), reverse=True)

    def _facts(self, path: Path) -> dict[str, Any]:
        changed = datetime.fromtimestamp(path.stat().st_mtime).isoformat()
        row: dict[str, Any] = {"name": path.name, "changed": changed}
        try:
            with Database(path).peeking() as session:
                return row | {"posts": session.texts.count(), "slot": session.settings.slot}
        except TopictideError as error:
            return row | {"fault": self.without_path(str(error))}

    def without_path(self, message: str) -> str:
        return message.replace(f"{self.path}{os.sep}", "")
