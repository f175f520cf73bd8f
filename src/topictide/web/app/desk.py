"""All that the page can ask for and do. It knows nothing of HTTP."""

import operator
import threading
from collections import OrderedDict
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

import msgspec

from topictide.errors import TopictideError
from topictide.pipeline.processes import Process
from topictide.store.database import Database
from topictide.web.app import actions, downloads, uploads
from topictide.web.app.answers import ANSWERS, SLOW, UNCACHED, answer
from topictide.web.app.folder import Folder
from topictide.web.app.jobs import Job

_CACHE_BYTES = 30_000_000
_LARGE_RUN = 100_000_000  # bytes
# Those that name no file or host, so that the page can read nothing outside the folder.
_OPTIONS = {
    *("text_field", "title_field", "author_field", "time_field", "id_field", "keep_field"),
    *("time_format", "encoding", "include_private", "timezone", "slot", "granularity"),
    *("subjects", "sentiment", "passages", "complete"),
}


class Desk:
    def __init__(self, folder: Folder) -> None:
        self.folder, self.uploads = folder, uploads.Uploads(folder.path)
        self._job: tuple[str, Job] | None = None
        self._answers: OrderedDict[bytes, bytes] = OrderedDict()
        self._lock = threading.Lock()
        self._open: dict[Path, Database] = {}

    def close(self) -> None:
        self.stop()
        self.uploads.close()

    def _database(self, run: str) -> Database:
        """The latest is kept, with the copy that it may have made of an older format."""
        path = self.folder.run(run)
        self._open = {path: (database := self._open.get(path) or Database(path))}
        return database

    # Reading

    def runs(self) -> dict[str, Any]:
        return {
            "folder": self.folder.path.name.encode(errors="replace").decode(),
            "runs": self.folder.listing(),
            "zones": sorted(available_timezones() - {"localtime"}),
            "limits": {"bytes": uploads.MOST_BYTES, "files": uploads.MOST_FILES},
        }

    def pulse(self, run: str | None = None) -> dict[str, Any]:
        """Say what the job is doing, and whether the run has anything new to show."""
        job = self._job and self._job[1].state | {"run": self._job[0]}
        return {"job": job, "revision": run and self._revision(run)}

    def _revision(self, run: str) -> str | None:
        """It is None while a write has yet to refresh the view."""
        database = self._database(run)
        with database.peeking() as session:
            if session.is_older or not session.view.exist():
                return None
            inode = self.folder.run(run).stat().st_ino
            return f"{inode} {session.browsing.revision()}" if session.view.are_current() else None

    def answer(self, run: str, name: str, given: dict[str, Any]) -> bytes:
        if name not in ANSWERS:
            raise TopictideError(f"the app has no answer called {name!r:.60}")
        key = msgspec.json.encode([run, revision := self._revision(run), name, given])
        with self._lock:
            if key in self._answers:
                self._answers.move_to_end(key)
                return self._answers[key]
        call = self._apart if name in SLOW else operator.call
        found = call(answer, self._database(run), name, given)
        if revision and name not in UNCACHED and revision == self._revision(run):
            with self._lock:
                self._answers[key] = found
                while sum(map(len, self._answers.values())) > _CACHE_BYTES:
                    self._answers.popitem(last=False)
        return found

    def download(self, run: str, folder: Path, given: dict[str, Any]) -> Path:
        return self._apart(downloads.write, self._database(run), folder, given)

    def _apart(self, function: Callable[..., Any], database: Database, *given: Any) -> Any:
        """Work on all the posts of a large run is done in a process that then ends."""
        if not database.path or database.path.stat().st_size < _LARGE_RUN:
            return function(database, *given)
        with closing(Process(int)) as process:
            process.wait_until_warm()
            found = process.compute(_caught, function, database, *given)
        if isinstance(found, TopictideError):
            raise found
        return found

    # Writing

    def act(self, run: str, name: str, given: dict[str, Any]) -> Any:
        if name not in actions.ACTIONS:
            raise TopictideError(f"the app can't do {name!r:.60}")
        call = self._apart if actions.is_slow(name, given) else operator.call
        return call(actions.act, self._database(run), name, given)

    def look(self, batch: str, options: dict[str, Any], run: str | None = None) -> dict[str, Any]:
        where, inputs = self.uploads.inputs(batch)
        task = {"run": run and str(self.folder.run(run)), "inputs": inputs}
        state = Job(task | {"kind": "look", "options": _allowed(options)}, where).wait()
        if "error" in state:
            raise TopictideError(state["error"])
        return state["result"] | {"warnings": state["warnings"]}

    def start(
        self,
        options: dict[str, Any],
        run: str | None = None,
        name: str = "",
        batch: str | None = None,
    ) -> dict[str, Any]:
        """Make the run `name` of a batch of files, or add them to `run`, or else refresh that."""
        with self._lock:
            if self._job and not self._job[1].state.get("done"):
                raise TopictideError(
                    f"{self._job[0]} is still being worked on; wait for that, or stop it"
                )
            path = self.folder.run(run) if run or not batch else self.folder.new_run(name)
            where, inputs = self.uploads.inputs(batch) if batch else (self.folder.path, [])
            task = {"kind": "run", "run": str(path), "inputs": inputs, "options": _allowed(options)}
            self._job = path.name, Job(task, where, lambda: self.discard(batch))
        return self.pulse()

    def stop(self) -> None:
        if self._job:
            self._job[1].stop()

    def discard(self, batch: str | None) -> None:
        if batch:
            self.uploads.discard(batch)


def _allowed(options: dict[str, Any]) -> dict[str, Any]:
    if unknown := options.keys() - _OPTIONS:
        raise TopictideError(f"the app takes no option {min(unknown)!r:.60}")
    return options


def _caught(function: Callable[..., Any], *given: Any) -> Any:
    try:
        return function(*given)
    except TopictideError as error:
        return TopictideError(str(error))
