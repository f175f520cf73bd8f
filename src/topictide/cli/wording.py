"""Small pieces of messages."""

import re
import shlex

# Control codes, and the marks that reverse the direction of the text after them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: object) -> str:
    """Make any text one line that a terminal shows and does not obey."""
    return _UNSAFE.sub(" ", str(text))


def counted(number: int, one: str, many: str | None = None) -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def command_line(*words: object) -> str:
    """A command that can be pasted into a shell."""
    return shlex.join(["topictide", *map(str, words)])
