"""One chain over time: its posts, the weights of its terms, and its sentiment."""

from collections.abc import Iterable
from functools import partial
from itertools import cycle
from sqlite3 import Connection

import plotly.graph_objects as go
import polars as pl
from plotly.subplots import make_subplots

from topictide.errors import TopictideError
from topictide.results.plots import marks
from topictide.records import SENTIMENTS
from topictide.settings import checked, whole_number
from topictide.store import meta, tables
from topictide.text import stems

_TERMS = 5
_COLOURS = (marks.BLUE, marks.ORANGE, marks.GREEN, marks.PINK, marks.AMBER)
_SYMBOLS = ("circle", "square", "diamond", "cross", "x", "star")


def chain(connection: Connection, id: int, terms: str | Iterable[str] | None) -> go.Figure:
    id = checked("chain", id, partial(whole_number, low=0, high=2**63 - 1))
    found = tables.read(connection, "chains").filter(chain=id).to_dicts()
    if not found:
        raise TopictideError(f"this run has no chain {id}; see run.chains()")
    (about,) = found
    slots = tables.read(connection, "slots").drop("posts", "texts")
    slots = slots.filter(pl.col("slot").is_between(about["first_slot"], about["last_slot"]))
    rows = tables.read(connection, "timeline", chain=id).join(slots, on="slot").sort("slot")
    weights = tables.read(connection, "terms", chain=id)
    # Each slot names a word by its own heaviest form.
    weights = weights.with_columns(stem=stems(weights["term"]))
    if terms is None:
        terms = about["keywords"][:_TERMS]

    sentiment = meta.settings(connection).sentiment
    panels = ["Posts", "Term weight", *["Sentiment"] * sentiment]
    figure = make_subplots(len(panels), shared_xaxes=True, vertical_spacing=0.06)
    figure.add_trace(marks.bars(rows, "posts", marks.BLUE, "posts"), 1, 1)
    marks.add_events(figure, rows, 1)
    styles = zip(cycle(_COLOURS), cycle(_SYMBOLS))
    for term in [terms] if isinstance(terms, str) else terms:
        uses = weights.filter(stem=stems(pl.Series([str(term).lower()]))[0])
        if uses.is_empty():
            raise TopictideError(f"{term!r} is never a top term of chain {id}; see run.terms()")
        figure.add_trace(_line(slots, uses, str(term), *next(styles)), 2, 1)
    if sentiment:
        for kind, colour in zip(SENTIMENTS, (marks.ORANGE, marks.GREY, marks.BLUE), strict=True):
            figure.add_trace(marks.bars(rows, kind, colour, kind, showlegend=True), 3, 1)
    for lane, name in enumerate(panels, 1):
        figure.update_yaxes(title=name, tickformat=".0%" if lane > 1 else None, row=lane)
    title = f"{marks.literal(about['label'])} #{id}"
    figure.update_layout(legend_traceorder="normal")
    return marks.finish(figure, slots, title, 160 + 190 * len(panels))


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
