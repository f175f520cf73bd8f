"""JSON lines that are safe in a terminal."""

import re
import sys
from typing import Any

import msgspec

# JSON allows these control codes as they are, and some terminals obey them.
_UNESCAPED = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def write_line(row: dict[str, Any]) -> None:
    line = _UNESCAPED.sub(_escaped, msgspec.json.encode(row).decode())
    sys.stdout.buffer.write(f"{line}\n".encode())


def _escaped(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"
