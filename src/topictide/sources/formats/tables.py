"""The header of a table, which may follow a title and notes."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from topictide.sources.faults import InputError, listed
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.choosing import TIME
from topictide.sources.fields.columns import Columns, hints
from topictide.sources.options import InputOptions

_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{1,4}/\w{1,3}/\d+|\d\d?[.-]\w{1,3}[.-]\d{4}")


class Header(NamedTuple):
    row: int
    columns: Columns
    origin: Any  # its sheet, or the way in which its line was split


def header_of(row: int, cells: Iterable[Any], origin: Any, options: InputOptions) -> Header:
    """The repeats of a name are numbered, so that the first column keeps it."""
    names: dict[str, None] = {}
    for position, name in enumerate((as_text(cell).strip() for cell in cells), 1):
        while name in names:
            name = f"{name} {position}".strip()
        names[name] = None
    return Header(row, Columns(tuple(names), options), origin)


def best_header(candidates: Iterable[Header]) -> Header:
    """The first that names a text and a time column, else the likeliest one."""
    others = []
    for header in candidates:
        if header.columns.are_enough:
            return header
        others.append(header)
    if not others:
        raise InputError("is empty")
    if (
        others[0].columns.any_text
        and len(others[0].columns.keys) == 1
        and not any(other.columns.paths["time"] for other in others)
    ):
        return others[0]  # a list of texts, which may have commas
    best = max(others, key=lambda other: _likeness(other.columns))
    # "Full time" may be an answer. A title or a note is not as wide as the table under it.
    is_dated = any(_DATE.search(name) for other in others for name in other.columns.keys)
    width = max(len(_names(best.columns)), 3 if is_dated else 2)
    wide = (h for h in others if h.origin == best.origin and len(_names(h.columns)) >= width)
    above = (h for h in wide if h.row < best.row and not any(map(_DATE.search, h.columns.keys)))
    row, columns, _ = header = next(above, best)
    if not (columns.paths["time"] or columns.paths["id"]) and any(map(_DATE.match, columns.keys)):
        raise InputError(
            f"has no header row (line {row} holds {listed(columns.keys, 5)}); "
            "add one that names the time and text columns, or see --text-field and --time-field"
        )
    return header


def _names(columns: Columns) -> list[str]:
    return [name for name in columns.keys if name and not name.isdigit()]


def _likeness(columns: Columns) -> tuple[bool, ...]:
    """A row of data has a date in it, and a title has no word for one."""
    names = _names(columns)
    has_time = any(len(name) < 40 and hints(name, TIME) for name in names)
    is_named = any(columns.paths[role] for role in ("time", "text", "id"))
    is_head = len(names) > 1 and not any(map(_DATE.search, names))
    return is_head and (has_time or is_named), len(names) > 1
