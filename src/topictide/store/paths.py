"""The paths that callers give."""

import os
from pathlib import Path

from topictide.errors import TopictideError


def as_path(given: object) -> Path:
    """Return the path, with `~` expanded, or refuse what can't be one."""
    name = given.__fspath__() if isinstance(given, os.PathLike) else given
    try:
        if isinstance(name, str) and b"\0" not in os.fsencode(name):
            return Path(name).expanduser()
    except (UnicodeError, RuntimeError):  # the latter for the home of an unknown user
        pass
    raise TopictideError(f"{given!r:.100} is not a file's path")
