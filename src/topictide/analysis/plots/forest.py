"""Estimates with their intervals, one row for each subject or story."""

from functools import partial

import plotly.graph_objects as go
import polars as pl
from plotly.subplots import make_subplots

from topictide.analysis.plots import marks
from topictide.errors import TopictideError
from topictide.settings import checked, whole_number
from topictide.wording import tag

_MOST_ROWS, _MOST_PANELS = 200, 8


def trends(table: pl.DataFrame, top: int) -> go.Figure:
    """Draw the `top` groups with the surest differences. Each contrast has a panel."""
    top = checked("top", top, partial(whole_number, low=1, high=_MOST_ROWS))
    level, contrasts = table.columns[0], table["contrast"].unique(maintain_order=True).to_list()
    if not 0 < len(contrasts) <= _MOST_PANELS:
        raise TopictideError(
            f"from 1 to {_MOST_PANELS} contrasts can be drawn, not {len(contrasts)}"
        )
    surest = table.sort("p", level, nulls_last=True)[level].unique(maintain_order=True)[:top]
    rows = table.filter(pl.col(level).is_in(surest.to_list())).sort("estimate", level)
    order = rows.filter(contrast=contrasts[0])[level, "label"].rows()
    places = {id: place for place, (id, _) in enumerate(order)}
    titles = [marks.literal(name, 40) for name in contrasts]
    figure = make_subplots(
        1, len(contrasts), shared_yaxes=True, shared_xaxes="all", subplot_titles=titles
    )
    is_sure = (pl.col("q") < 0.05).fill_null(False)
    for column, contrast in enumerate(contrasts, 1):
        for test, name, colour in (
            (is_sure, "q < 0.05", marks.BLUE),
            (~is_sure, "not sure", marks.GREY),
        ):
            own = rows.filter(test, contrast=contrast).with_columns(
                pl.col("estimate", "low", "high") * 100
            )
            reach = (own["high"] - own["estimate"]).to_list()
            points = go.Scatter(
                x=own["estimate"].to_list(),
                y=[places[id] for id in own[level]],
                error_x={"array": reach, "width": 0, "color": colour},
                mode="markers",
                marker_color=colour,
                name=name,
                legendgroup=name,
                showlegend=column == 1,
                hovertemplate="%{x:+.2f} points<extra></extra>",
            )
            figure.add_trace(points, 1, column)
    names = [f"{marks.literal(label, 44)} {tag(id)}" for id, label in order]
    figure.update_yaxes(
        tickvals=[*places.values()], ticktext=names, range=[-1, len(names)], zeroline=False
    )
    figure.update_xaxes(zerolinecolor="black", zerolinewidth=1)
    return figure.update_layout(
        title="Differences in share, in percentage points, with 95% intervals",
        template="plotly_white",
        height=200 + 22 * len(names),
    )
