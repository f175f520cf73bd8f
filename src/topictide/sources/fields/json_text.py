"""The object in a piece of JSON text."""

import json
from typing import Any

from topictide.sources.faults import TOO_DEEP, quoted

ENCODED_TWICE = '"{\\"'  # a collector gave `json.dump` a message that was JSON already
# Takes what msgspec refuses and scripts do write: NaN, half an emoji, a raw tab in a string.
LENIENT_JSON = json.JSONDecoder(strict=False)


def parse_object(text: str) -> dict[str, Any] | str:
    """The object that `text` holds, or the reason why it holds none."""
    try:
        return as_object(LENIENT_JSON.decode(text))
    except RecursionError:
        return TOO_DEEP
    except ValueError:
        return f"not valid JSON: {quoted(text)}"


def as_object(value: Any) -> dict[str, Any] | str:
    if isinstance(value, str) and value.startswith('{"'):
        return parse_object(value)
    return value if isinstance(value, dict) else f"not a JSON object: {quoted(json.dumps(value))}"
