"""What the analyst asks of a story: its accuracy, who led, and its posts by a field."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import groupby
from operator import itemgetter
from typing import Any

import polars as pl
from rich.table import Table

from topictide.answers import Header, Row
from topictide.cli.pages.layout import heading
from topictide.cli.terminal import Terminal
from topictide.wording import counted, interval, plain, tag

_WIDEST_VALUE = 36
_LONG_SPAN = timedelta(days=730)


def estimates(out: Terminal, row: Row) -> None:
    out.say(f"{tag(row['story'])} {row['label'] or ''}", "bold")
    out.say(f"{counted(row['posts'], 'post')} found; {row['coded']:,} coded in and outside it.")
    cells = [
        (words, format(row[name], form), interval(row, name, form))
        for name, words, form in (
            ("precision", "precision", ".2f"),
            ("recall", "recall", ".2f"),
            ("posts_estimate", "corrected posts", ",.0f"),
        )
        if row[name] is not None
    ]
    if cells:
        _table(out, ("", "estimate", "95% interval"), cells)
    if row["agreement"] is not None:
        kappa = "" if row["kappa"] is None else f", Cohen's kappa {row['kappa']:.2f}"
        out.say(f"{row['coders']} coders: {row['agreement']:.0%} agreement{kappa}.")
    if row["note"]:
        out.say(f"Note: {row['note']}.", "yellow")


def leaders(out: Terminal, title: str, rows: pl.DataFrame, top: int) -> None:
    name, shown = rows.columns[0], rows.head(top)
    out.say(f"{title}: who took it up, by {name} ({len(shown):,} of {len(rows):,})", "bold")
    span = shown.select(pl.max("covered_to") - pl.min("covered_from")).item()
    form = "%Y-%m" if span > _LONG_SPAN else "%Y-%m-%d"  # to leave the names room
    cells = [
        (
            row[name],
            "-" if row["first_time"] is None else f"{row['first_time']:%Y-%m-%d %H:%M}",
            "unknown*" if row["starts_later"] else _lag(row["lag"]),
            f"{row['posts']:,}",
            _share(row["share"]),
            f"{row['covered_from']:{form}} to {row['covered_to']:{form}}",
        )
        for row in shown.to_dicts()
    ]
    _table(out, (name, "first", "lag", "posts", "share", "data covers"), cells)
    if shown["starts_later"].any():
        out.say("* Its data begins after the story did, so it may not have been late.", "dim")
    if shown["first_time"].has_nulls():
        out.say("- It has only stray posts, which are no start.", "dim")


def breakdown(out: Terminal, _: Header, rows: list[Row], name: str, top: int) -> None:
    if not rows:
        heading(out, "No story's posts to split")
    for (story, label), group in groupby(rows, itemgetter("story", "label")):
        values = [*map(itemgetter("value", "posts", "whole", "total"), group)]
        note = f"{min(top, len(values)):,} of {counted(len(values), 'value')}"
        heading(out, f"{tag(story)} {label}, by {name}", note)
        cells = [
            (value, f"{posts:,}", _share(posts / whole), f"{_share(posts / total)} of {total:,}")
            for value, posts, whole, total in values[:top]
        ]
        _table(out, (name, "posts", "of the story", "of its own posts"), cells)


def _table(out: Terminal, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(box=None, pad_edge=False, header_style="dim")
    table.add_column(plain(headings[0]), max_width=_WIDEST_VALUE, overflow="fold")
    for name in headings[1:]:
        table.add_column(name, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*map(plain, row))
    out.print(table)


def _share(share: float) -> str:
    return f"{share:.0%}" if share >= 0.1 else f"{share:.1%}"


def _lag(lag: timedelta | None) -> str:
    if not lag:
        return "-" if lag is None else "first"
    hours, seconds = divmod(lag.seconds, 3600)
    if lag.days:
        return f"{lag.days:,}d {hours}h"
    return f"{hours}h {seconds // 60}m" if hours else f"{seconds // 60}m {seconds % 60}s"
