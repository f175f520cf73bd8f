"""The faults of an input, the limits that raise them, and their wording."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

MAX_RECORD_CHARS = 16_000_000
MAX_NESTING = 100
TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"


class InputError(Exception):
    """A fault of a whole input. `read_posts` adds the input's name."""


class Ambiguous(InputError):
    """Only the user can say what the input means, so it stops a whole folder too."""


class NoTimes(InputError):
    """A table has texts, and no time."""


class RowError(Exception):
    """A fault of one record. The message is the reason why it is skipped."""


def warn(source: str, message: str) -> None:
    logging.getLogger("topictide").warning("%s: %s", printable(source), message)


@contextmanager
def damage_as(fault: str) -> Iterator[None]:
    """Libraries meet a damaged file with errors of every kind."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(str(error) if isinstance(error, RowError) else fault) from error


def record_too_long(row: int) -> InputError:
    return InputError(
        f"the record at row {row} is longer than the limit of {MAX_RECORD_CHARS:,} characters; "
        "remove or split it"
    )


def check_length(row: int, cells: Iterable[object]) -> None:
    if sum(len(cell) for cell in cells if isinstance(cell, str)) > MAX_RECORD_CHARS:
        raise record_too_long(row)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def quoted(value: object, width: int = 40) -> str:
    """A user's value, made safe and short enough for a one-line message."""
    text = str(value)
    return f"'{printable(text[:width])}{'...' if len(text) > width else ''}'"


def listed(names: Iterable[object], most: int = 30) -> str:
    shown = [quoted(name) for name in names]
    rest = f" and {len(shown) - most} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest
