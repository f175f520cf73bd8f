"""One story over time: its posts, the weights of its terms, and its sentiment."""

from collections.abc import Iterable, Iterator
from itertools import cycle
from typing import Any

import plotly.graph_objects as go
import polars as pl
from plotly.subplots import make_subplots

from topictide.analysis.plots import marks
from topictide.errors import TopictideError
from topictide.queries import fields
from topictide.queries.stories import Stories
from topictide.records import SENTIMENTS
from topictide.text import stems
from topictide.wording import tag

_TERMS = 5
_COLOURS = (marks.BLUE, marks.ORANGE, marks.GREEN, marks.PINK, marks.AMBER)
_SYMBOLS = ("circle", "square", "diamond", "cross", "x", "star")


def story(
    stories: Stories, wanted: int | str, terms: str | Iterable[str] | None, by: Any = None
) -> go.Figure:
    about = stories.story(wanted)
    slots = stories.slots[min(about.course) : max(about.course) + 1].drop("posts", "texts", "place")
    rows = stories.courses([about.id]).join(slots, on="slot").sort("slot")
    weights = stories.terms([about.id])
    if terms is None:
        terms = about.keywords[:_TERMS]

    sentiment = stories.settings.sentiment
    panels = ["Posts", "Term weight", *["Sentiment"] * sentiment]
    figure = make_subplots(len(panels), shared_xaxes=True, vertical_spacing=0.06)
    if names := fields.names_of(by):
        for bars in _split(stories, about.id, rows, names):
            figure.add_trace(bars, 1, 1)
    else:
        figure.add_trace(marks.bars(rows, "posts", marks.BLUE, "posts"), 1, 1)
    marks.add_events(figure, rows, 1)
    styles = zip(cycle(_COLOURS), cycle(_SYMBOLS))
    for term in [terms] if isinstance(terms, str) else terms:
        uses = weights.filter(stem=stems(pl.Series([str(term).lower()]))[0])
        if uses.is_empty():
            raise TopictideError(
                f"{term!r} is never a top term of story {about.id}; see run.terms()"
            )
        figure.add_trace(_line(slots, uses, str(term), *next(styles)), 2, 1)
    if sentiment:
        for kind, colour in zip(SENTIMENTS, (marks.ORANGE, marks.GREY, marks.BLUE), strict=True):
            figure.add_trace(marks.bars(rows, kind, colour, kind, showlegend=True), 3, 1)
    for lane, name in enumerate(panels, 1):
        figure.update_yaxes(title=name, tickformat=".0%" if lane > 1 else None, row=lane)
    title = f"{marks.literal(about.label)} {tag(about.id)}"
    figure.update_layout(legend_traceorder="grouped" if names else "normal")
    return marks.finish(figure, slots, title, 160 + 190 * len(panels))


def _split(stories: Stories, story: int, rows: pl.DataFrame, by: list[str]) -> Iterator[go.Bar]:
    """Yield the posts of the commonest values, and then those of all others."""
    counts = fields.counts(stories, "story", by, wanted=[story], post=stories.keys_of(story))[0]
    counts = counts.filter(story=story).select("slot", "posts", value=fields.as_one(by))
    totals = counts.group_by("value").agg(pl.sum("posts"))
    values = totals.sort("posts", "value", descending=[True, False])["value"].to_list()
    named = zip(values, _COLOURS, strict=False)
    groups = [([value], colour, marks.literal(value, 30)) for value, colour in named]
    if others := values[len(groups) :]:
        name = marks.literal(others[0], 30) if len(others) == 1 else f"{len(others):,} others"
        groups.append((others, marks.GREY, name))
    for own, colour, name in groups:
        posts = counts.filter(pl.col("value").is_in(own)).group_by("slot").agg(pl.sum("posts"))
        shown = rows.drop("posts").join(posts, on="slot").sort("slot")
        yield marks.bars(shown, "posts", colour, name, showlegend=True, legendgroup="by")


def _line(
    slots: pl.DataFrame, weights: pl.DataFrame, term: str, colour: str, symbol: str
) -> go.Scatter:
    """The line breaks where the weight is unknown: the term is not a top one, or has no data."""
    gaps = slots.filter(pl.col("slot_end") < pl.col("slot").shift(-1))
    gaps = gaps.with_columns(slot="slot_end")
    points = pl.concat([slots, gaps]).join(weights, on="slot", how="left").sort("slot")
    return go.Scatter(
        x=marks.middles(points),
        y=points["weight"].to_list(),
        name=marks.literal(term, 30),
        mode="lines+markers",
        marker={"color": colour, "symbol": symbol, "size": 5},
    )
