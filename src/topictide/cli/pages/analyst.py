"""What the analyst asks of a story: its accuracy, its edits, who led, and its posts by a field."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

import polars as pl
from rich.table import Table

from topictide.cli.pages.layout import heading, paragraph
from topictide.cli.terminal import Terminal
from topictide.cli.wording import counted, plain
from topictide.results import edits, fields, search, validation
from topictide.results.courses import Row
from topictide.results.periods import Period
from topictide.results.stories import Stories, Story

_WIDEST_VALUE = 36
_LONG_SPAN = timedelta(days=730)


def notes(out: Terminal, stories: Stories, story: int) -> None:
    """Tell how a story was edited and validated, if it was."""
    if own := [told for told in edits.told(stories) if story in told.stories]:
        heading(out, "Edits", "hidden from lists and pages" * (story in stories.hidden))
        for told in own:
            paragraph(out, f"{told.edit}. {told.sentence}", 2)
    if row := validation.latest(stories).get(story):
        heading(out, "Validation")
        paragraph(out, validation.sentence(stories, row), 2)


def estimates(out: Terminal, row: Row) -> None:
    out.say(f"#{row['story']} {row['label'] or ''}", "bold")
    out.say(f"{counted(row['posts'], 'post')} found; {row['coded']:,} coded in and outside it.")
    cells = [
        (words, format(row[name], form), validation.ends(row, name, form))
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


def split(
    stories: Stories, by: Any, story: Story | None, query: str | None, period: Period, top: int
) -> pl.DataFrame:
    """Return the rows for `breakdown`: of this story, of a search's, or else of the top ones."""
    if story is not None:
        ids = [story.id]
    elif query is not None:
        ids = [hit.story for hit in search.find(stories, query).hits[:top]]
    else:
        ids = stories.desk.top(top, period).stories
    return fields.summed(stories, ids, fields.names_of(by), period)


def breakdown(out: Terminal, stories: Stories, rows: pl.DataFrame, name: str, top: int) -> None:
    """Print the rows of `fields.summed`, story by story."""
    if rows.is_empty():
        heading(out, "No story's posts to split")
    labels = stories.labels(rows["story"].unique().to_list())
    for (story,), values in rows.group_by("story", maintain_order=True):
        note = f"{min(top, len(values)):,} of {counted(len(values), 'value')}"
        heading(out, f"#{story} {labels[story]}, by {name}", note)
        cells = [
            (value, f"{posts:,}", _share(posts / whole), f"{_share(posts / total)} of {total:,}")
            for value, posts, whole, total in values.drop("story").head(top).rows()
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
