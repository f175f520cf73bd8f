"""Files that were dropped on the page, kept until their posts are in a run."""

import re
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from topictide.errors import TopictideError

MOST_BYTES, MOST_FILES = 4_000_000_000, 50_000  # that wait at one time
_PREFIX = ".topictide-uploads-"
_STEP = re.compile(r"[^\x00-\x1f/\\:]{1,200}")
_DEEPEST = 30


class TooLarge(TopictideError):
    def __init__(self) -> None:
        super().__init__(
            f"the app takes up to {MOST_BYTES // 10**9} GB and {MOST_FILES:,} files at a time; add "
            "them in parts, pack them as .zip or .gz, or use `topictide run`"
        )


class Uploads:
    """They wait beside the runs, since the system's temporary folder may be small, or in memory."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._sizes = folder, dict[Path, int]()
        self._own: tuple[Path, FileLock] | None = None
        self._total = 0
        for left in folder.glob(f"{_PREFIX}*"):  # by a server that was killed
            with suppress(Timeout, OSError):
                if not left.is_symlink() and (left / "lock").is_file():
                    with FileLock(left / "lock", blocking=False):
                        shutil.rmtree(left, ignore_errors=True)

    def close(self) -> None:
        if self._own:
            self._own[1].release(force=True)
            shutil.rmtree(self._own[0], ignore_errors=True)

    def batch(self, name: str) -> Path:
        if not re.fullmatch(r"[0-9a-f-]{8,40}", name):
            raise TopictideError("choose the files again")
        if self._own is None:
            own = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=self._folder))
            self._own = own, FileLock(own / "lock", thread_local=False)
            self._own[1].acquire()
        return self._own[0] / name

    def discard(self, name: str) -> None:
        shutil.rmtree(batch := self.batch(name), ignore_errors=True)
        for path in [path for path in self._sizes if path.is_relative_to(batch)]:
            self._total -= self._sizes.pop(path)

    async def receive(self, batch: str, name: str, size: int, body: AsyncIterator[bytes]) -> None:
        """`size` is what the browser says that it will send."""
        steps = name.split("/")
        if len(steps) > _DEEPEST or not all(_STEP.fullmatch(s) and s.strip(". ") for s in steps):
            raise TopictideError(f"{name!r:.100} can't be a file's name here; rename it")
        if self._total + size > MOST_BYTES or len(self._sizes) >= MOST_FILES:
            raise TooLarge
        path = self.batch(batch).joinpath(*steps)
        if path in self._sizes:
            raise TopictideError(f"two files are called {name}; rename one")
        path.parent.mkdir(parents=True, exist_ok=True)
        self._sizes[path] = 0
        try:
            with path.open("wb") as file:
                async for piece in body:
                    self._sizes[path] += len(piece)
                    self._total += len(piece)
                    if self._total > MOST_BYTES:
                        raise TooLarge
                    file.write(piece)
        except BaseException:  # Half a file would be read as a whole one.
            path.unlink(missing_ok=True)
            self._total -= self._sizes.pop(path, 0)
            raise

    def inputs(self, name: str) -> tuple[Path, list[str]]:
        """Return the batch's folder, and what to read in it as a user would name that."""
        batch = self.batch(name)
        if not batch.is_dir() or not (names := sorted(path.name for path in batch.iterdir())):
            raise TopictideError("there are no files to read; choose them again")
        return batch, [f"./{name}" if name.startswith(("-", "~")) else name for name in names]
