"""Small pieces of sentences and messages."""

import re
import shlex
from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

from topictide.records import SUBJECTS

# Control codes, and the marks that reverse the direction of the text after them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: object) -> str:
    """Make any text one line that a terminal shows and does not obey."""
    return _UNSAFE.sub(" ", str(text))


def tag(id: int) -> str:
    """How a story's or a subject's id is shown, and may be typed."""
    return f"S{id - SUBJECTS}" if id > SUBJECTS else f"#{id}"


def called(id: int) -> str:
    return f"subject {tag(id)}" if id > SUBJECTS else f"story {id}"


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def joined(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def command_line(*words: object) -> str:
    """A command that can be pasted into a shell."""
    return shlex.join(["topictide", *map(str, words)])


def interval(row: Mapping[str, Any], name: str, form: str) -> str:
    """Say the interval of a figure. JSON has no infinity, so a stored one is None."""
    low, high = row[f"{name}_low"], row[f"{name}_high"]
    return f"at least {low:{form}}" if high in (None, inf) else f"{low:{form}} to {high:{form}}"
