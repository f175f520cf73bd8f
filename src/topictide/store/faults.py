"""What went wrong with a run file, in one line that says what mends it."""

import shlex
import sqlite3

from topictide.errors import TopictideError

_NO_SPACE = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
_ADVICE = {
    sqlite3.SQLITE_BUSY: "another program is writing to it; try again when it has ended",
    sqlite3.SQLITE_READONLY: "copy it to a place where you can write",
    sqlite3.SQLITE_CANTOPEN: "check the permissions of the file and its folder",
}


class NotARun(Exception):
    pass


class Damage(Exception):
    """The message is what is wrong with the file."""


class DamagedRun(TopictideError):
    def __init__(self, name: str, what: str) -> None:
        super().__init__(name, what)
        self.name, self.what = name, " ".join(what.split())[:200]

    def __str__(self) -> str:
        return (
            f"{self.name} is damaged ({self.what}); restore it from a copy, or see what can be "
            f"saved with `topictide check {shlex.quote(self.name)}`"
        )


def lacks_space(error: BaseException) -> bool:
    return _code(error) in _NO_SPACE


def explained(error: Exception, name: str, *, writing: bool) -> TopictideError | None:
    """Return the error for the user, or None if this one does not show its cause."""
    code = _code(error)
    if isinstance(error, NotARun) or code == sqlite3.SQLITE_NOTADB:
        return TopictideError(
            f"{name}: not a topictide run; give a file made by `topictide run INPUT -o RUN`, "
            "or a new name with -o"
        )
    if isinstance(error, Damage) or code == sqlite3.SQLITE_CORRUPT:
        return DamagedRun(name, str(error))
    if code in _NO_SPACE:
        then = ", then give the same command again to finish the run" if writing else ""
        return TopictideError(f"{name}: {error}; free some disk space{then}")
    if code in _ADVICE:
        return TopictideError(f"{name}: {error}; {_ADVICE[code]}")
    if isinstance(error, OSError):
        return TopictideError(f"{error.filename or name}: {error.strerror or error}")
    return None


def _code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
