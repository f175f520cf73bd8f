"""A cell of any type as text, as a list, or as a JSON value."""

import datetime as dt
import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from topictide.sources.faults import MAX_NESTING, TOO_DEEP, RowError
from topictide.sources.notes import Notes

# What pandas, R, databases and spreadsheets write in an empty cell.
MISSING_WORDS = frozenset(("", "nan", "NaN", "<NA>", "NA", "NULL", "\\N", "#N/A"))
# How UTF-8 begins when it is shown in a Western, Mac or Cyrillic code page. ftfy alone is slow.
_SUSPECT = re.compile("[Â-ð√¬‚Ă][^\0-\x7f]|Ã |[РСв][\x80-\xbf‐-›ђ-џЂ-Џ]")


def plain(value: Any) -> Any:
    """NumPy's values as Python's, and every spelling of a missing value as None."""
    if value is None or type(value) in (str, int):
        return value
    kind = type(value).__name__
    if kind in ("NAType", "NaTType"):
        return None
    if kind == "datetime64":
        return value.astype("datetime64[us]").item()
    if kind in ("Timestamp", "Period"):
        return getattr(value, "start_time", value).to_pydatetime(warn=False)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float | Decimal) and not math.isfinite(value):
        return None
    return value


def is_blank(value: Any) -> bool:
    value = plain(value)
    return value is None or (isinstance(value, str) and not value.strip())


def as_text(value: Any) -> str:
    """Text that SQLite and JSON can hold. A missing value is "", and 7.0 is "7"."""
    if type(value) is not str:
        value = _spell(plain(value))
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            value = value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return value.replace("\0", "") if "\0" in value else value


def mended(notes: Notes, value: Any) -> str:
    """As `as_text`, and repaired if it was encoded twice."""
    if type(value) is str and value.isascii() and "\0" not in value:
        return value
    text = as_text(value)
    if "\ufffd" in text or (isinstance(value, str) and "\0" in value):
        notes.counts["texts with broken characters, replaced or dropped"] += 1
    if not _SUSPECT.search(text):
        return text
    from ftfy import fix_encoding

    notes.repaired += (repaired := as_text(fix_encoding(text))) != text
    return repaired


def as_list(value: Any, keys: tuple[str, ...]) -> list[str]:
    """The words of a list, or of its spelling: `a, b`, `['a', 'b']`. An object gives a key."""
    value = plain(value)
    if isinstance(value, str):
        text = as_text(value)
        if "{" in text:
            return re.findall(rf"""["'](?:{"|".join(keys)})["']: *["']([^"']+)""", text)
        # A link may hold commas.
        pieces = re.split(r"[\s|]+|[,;](?=.?http)" if "://" in text else r"[\s|,;]+", text)
        words = (piece.strip("[]\"',;") for piece in pieces)
        return [word for word in words if word not in MISSING_WORDS]
    items = value if isinstance(value, list | tuple) else [value]
    named = (
        next(filter(None, map(item.get, keys)), None) if isinstance(item, Mapping) else item
        for item in items
    )
    return [word for item in named if isinstance(item, str) and (word := as_text(item).strip())]


def distinct(*values: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))


def as_json(value: Any, depth: int = 0) -> Any:
    if depth > MAX_NESTING:
        raise RowError(TOO_DEEP)
    value = plain(value)
    if value is None or isinstance(value, bool | int | float):
        return value
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    if isinstance(value, Mapping):
        return {as_text(key): as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item, depth + 1) for item in value]
    return as_text(value)


def _spell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, dt.date | dt.time):
        return value.isoformat()
    if isinstance(value, Mapping | list | tuple):
        return " ".join(_strings_in(as_json(value)))
    return str(value)


def _strings_in(value: Any) -> list[str]:
    """The text of a list of paragraphs, or of an object such as {"rendered": "..."}."""
    if isinstance(value, dict):
        value = [value["text"]] if "text" in value else list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _strings_in(item)]
    return [value] if isinstance(value, str) else []
