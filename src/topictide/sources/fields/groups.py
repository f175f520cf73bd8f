"""The columns that name a group, such as a party or a rating, and are kept unasked."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from topictide.sources.fields.cells import MISSING_WORDS, as_text, plain
from topictide.sources.fields.columns import hints
from topictide.sources.record import Fields

_FEW = 50
# These are kept by their name alone, so also from a file too short to show that they repeat.
_GROUP = (
    r"^(?:party|outlet|country|region|state|rating|stars|store|brand|category|section|channel"
    r"|subreddit|source|publisher|publication|journal|platform|lang|language|gender|department)"
    r"(?: name| title| code)?$"
)
PERSONAL = (
    r"mail|phone|mobile|telef|\b(?:tel|fax|ip|zip|ssn|iban|dob|born|lat|lng|lon)\b|ad+res+|street"
    r"|post ?(?:al )?code|birth|passw|token|secret|contact|itude|coord|location|recipient|names?\b"
)
_NO_GROUP = (
    rf"{PERSONAL}|\b(?:ids?|num|number|total|at|utc|date|time|timestamp|ms|notes?|remarks?|bio)\b|url|link"
    r"|(?:count|likes|shares|retweets|replies|views|votes|followers|comments|confidence)$|duration"
)
# An address, a link, markup, a telephone number, a measurement, a date or a clock.
_NO_VALUE = re.compile(r"\w@\w|://|www\.|[<{\n]|\d(?:[ ()./-]{0,2}\d){6}|\d[.,]\d{3}|\d:\d\d")


def is_named_as_a_group(name: Any) -> bool:
    return hints(str(name), _GROUP)


def repeating(records: Sequence[Fields], keys: Iterable[Any]) -> list[str]:
    """The columns whose few values repeat. One value will do, since a file may be sorted by it."""
    found = []
    for key in keys:
        if isinstance(key, str) and key and not hints(key, _NO_GROUP):
            cells = [plain(record.get(key)) for record in records]
            cells = [cell for cell in cells if as_text(cell).strip() not in MISSING_WORDS]
            is_few = 0 < len(set(map(as_text, cells))) <= min(_FEW, len(cells) / 3)
            found += [key] * (is_few and all(group_value(cell) is not None for cell in cells))
    return found


def group_value(cell: Any) -> Any:
    """None for all but a short name or a number, whatever the first rows of its column held."""
    cell = plain(cell)
    return _short(cell) if isinstance(cell, str | int | float) else None


@lru_cache(maxsize=4096, typed=True)
def _short(cell: str | float) -> Any:
    text = as_text(cell).strip()
    is_long = len(text) > 120 or any(item.count(" ") > 8 for item in re.split("[,;] ", text))
    if text in MISSING_WORDS or is_long or _NO_VALUE.search(text):
        return None
    return text if isinstance(cell, str) else cell
