"""The object in a piece of JSON text."""

import json
import re
from typing import Any

from topictide.sources.faults import TOO_DEEP, quoted

ENCODED_TWICE = '"{\\"'  # a collector gave `json.dump` a message that was JSON already
_STRING_OR_SLIP = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])|\xa0')
# Takes what msgspec refuses and scripts do write: NaN, half an emoji, a raw tab in a string.
LENIENT_JSON = json.JSONDecoder(strict=False)


def without_slips(text: str) -> str:
    """Editing by hand leaves a last comma, and copying from a web page no-break spaces."""
    return _STRING_OR_SLIP.sub(r"\1", text)


def parse_object(text: str) -> dict[str, Any] | str:
    """The object that `text` holds, or the reason why it holds none."""
    try:
        value = LENIENT_JSON.decode(without_slips(text))
        if text.startswith(ENCODED_TWICE):
            value = LENIENT_JSON.decode(value)
    except RecursionError:
        return TOO_DEEP
    except ValueError:
        return f"not valid JSON: {quoted(text)}"
    return value if isinstance(value, dict) else f"not a JSON object: {quoted(text)}"
