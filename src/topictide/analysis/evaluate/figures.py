"""A figure is a number, or the reason why there is none."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

_DIGITS = 4


class Figure(NamedTuple):
    value: float | None
    note: str = ""  # what was measured, or why nothing was
    weight: float = 1.0  # its part in a mean over windows


class Row(NamedTuple):
    name: str
    figure: Figure
    slot: int | None = None  # None for the whole run
    topics: int | None = None
    story: int | None = None


def missing(reason: str) -> Figure:
    return Figure(None, reason)


def as_frame(rows: Iterable[Row], timezone: str) -> pl.DataFrame:
    cells = [(name, slot, topics, *figure[:2], story) for name, figure, slot, topics, story in rows]
    schema = {"figure": str, "slot": int, "topics": int, "value": float, "note": str, "story": int}
    return pl.DataFrame(cells, schema, orient="row").with_columns(
        pl.col("slot").cast(pl.Datetime("us", timezone)), pl.col("value").round(_DIGITS)
    )
