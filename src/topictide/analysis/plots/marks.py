"""What the figures share: colours, safe text, and bars on a time axis."""

import html
import textwrap
from typing import Any

import plotly.graph_objects as go
import polars as pl

from topictide.store import zones

# Okabe and Ito's palette for colour-blind readers.
BLUE, ORANGE, GREEN, PINK, AMBER = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
)  # fmt: skip
GREY = "#a3a9b0"
EVENTS = {"born": ("circle", ORANGE), "back": ("triangle-up", GREEN)}


def literal(text: str, width: int = 70) -> str:
    """Shorten a text, and keep Plotly from reading tags and formulas in it."""
    short = text if len(text) <= width else text[: width - 1] + "…"
    return html.escape(short, quote=False).replace("$", "&#36;")


def wall_clock(times: pl.Series) -> list[Any]:
    """Plotly knows no time zones."""
    return zones.wall_clock(times).to_list()


def middles(rows: pl.DataFrame) -> list[Any]:
    return wall_clock(rows["slot"] + (rows["slot_end"] - rows["slot"]) / 2)


def bars(rows: pl.DataFrame, column: str, colour: str, name: str, **more: Any) -> go.Bar:
    """One bar per slot. That of a partial slot is hatched."""
    return go.Bar(
        x=wall_clock(rows["slot"]),
        y=rows[column].to_list(),
        width=((rows["slot_end"] - rows["slot"]).dt.total_milliseconds() * 0.9).to_list(),
        offset=0,
        name=name,
        hovertext=[_hover(row) for row in rows.iter_rows(named=True)],
        marker={
            "color": colour,
            "line_width": 0,
            "pattern_shape": ["/" if partial else "" for partial in rows["partial"]],
        },
        **{"showlegend": False, **more},
    )


def _hover(row: dict[str, Any]) -> str:
    lines = [*textwrap.wrap(row.get("headline", ""), 60), *["(partial slot)"] * row["partial"]]
    return "<br>".join(map(literal, lines))


def add_events(figure: go.Figure, rows: pl.DataFrame, lane: int) -> None:
    for event, (symbol, colour) in EVENTS.items():
        if times := middles(rows.filter(event=event)):
            add_markers(figure, times, lane, event, symbol, colour)


def add_markers(
    figure: go.Figure, times: list[Any], lane: int, name: str, symbol: str, colour: str
) -> None:
    """Put markers on a lane's baseline. All of one name share an entry in the legend."""
    markers = go.Scatter(
        x=times,
        y=[0] * len(times),
        mode="markers",
        marker={"symbol": symbol, "color": colour, "size": 8},
        name=name,
        legendgroup=name,
        showlegend=all(trace.legendgroup != name for trace in figure.data),
        hoverinfo="x+name",
        cliponaxis=False,
    )
    figure.add_trace(markers, lane, 1)


def _bands(spans: pl.DataFrame, name: str, colour: str) -> list[dict[str, Any]]:
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line_width": 0}
    band |= {"fillcolor": colour, "opacity": 0.2, "name": name}
    ends = zip(wall_clock(spans["slot"]), wall_clock(spans["slot_end"]), strict=True)
    return [band | {"x0": x0, "x1": x1, "showlegend": not at} for at, (x0, x1) in enumerate(ends)]


def finish(figure: go.Figure, slots: pl.DataFrame, title: str, height: int) -> go.Figure:
    """Shade the stretches without data and the partial slots, and set the style."""
    gaps = slots.select(slot="slot_end", slot_end=pl.col("slot").shift(-1))
    gaps = gaps.filter(pl.col("slot") < pl.col("slot_end"))
    figure.update_layout(
        shapes=_bands(gaps, "no data", GREY) + _bands(slots.filter("partial"), "partial", AMBER),
        template="plotly_white",
        title=title,
        height=height,
        barmode="stack",
    )
    return figure.update_yaxes(rangemode="tozero").update_xaxes(type="date")
