"""The volume of posts, and the largest stories as lanes."""

from functools import partial
from typing import Any

import plotly.graph_objects as go
import polars as pl
from plotly.subplots import make_subplots

from topictide.analysis.plots import marks
from topictide.errors import TopictideError
from topictide.queries import ranking, subjects
from topictide.queries.stories import Stories
from topictide.records import SUBJECTS
from topictide.settings import checked, whole_number
from topictide.view.arguments import listed
from topictide.wording import tag

_MOST_LANES = 100


def timeline(stories: Stories, top: int, share: bool, wanted: Any = None) -> go.Figure:
    top = checked("top", top, partial(whole_number, low=1, high=_MOST_LANES))
    slots = stories.slots
    merges = stories.with_story(stories.session.tables.read("merges")).join(slots, on="slot")
    largest = ranking.by_size(stories)[:top]
    if wanted is not None:
        largest = list(dict.fromkeys(map(stories.find, listed(wanted))))
        if not 0 < len(largest) <= _MOST_LANES:
            raise TopictideError(f"give from 1 to {_MOST_LANES} stories to draw")
    rows = stories.courses(largest)
    if share and (broad := [id for id in largest if id > SUBJECTS]):
        # A subject's share is the mean of the posts' shares, as in its timeline.
        sums = (
            subjects.courses(stories).filter(pl.col("subject").is_in(broad)).join(slots, on="place")
        )
        means = sums.select("slot", story="subject", share=pl.col("shares") / pl.col("posts"))
        rows = rows.update(means, on=["slot", "story"], how="full")
    rows = rows.drop("place").join(slots.drop("posts", "texts"), on="slot").sort("slot")
    column = "share" if share else "posts"

    figure = make_subplots(len(largest) + 1, shared_xaxes=True)
    figure.add_trace(marks.bars(slots, "posts", marks.GREY, "all posts"), 1, 1)
    _name_lane(figure, 1, "All posts")
    for lane, story in enumerate(largest, 2):
        own = rows.filter(story=story)
        figure.add_trace(marks.bars(own, column, marks.BLUE, tag(story)), lane, 1)
        marks.add_events(figure, own, lane)
        if times := marks.middles(merges.filter(story=story)):
            marks.add_markers(figure, times, lane, "merge", "diamond", "black")
        _name_lane(figure, lane, f"{marks.literal(stories.label(story), 32)} {tag(story)}")
        figure.update_yaxes(tickformat=".0%" if share else None, row=lane)
    figure.update_yaxes(side="right", nticks=3, tickfont_size=10).update_layout(margin_l=250)
    which = "Top stories" if wanted is None else "Stories"
    title = f"{which}, by {'share of posts' if share else 'posts'} per slot"
    figure = marks.finish(
        figure, slots, title if largest else "No stories", 240 + 56 * len(largest)
    )
    return figure.update_layout(legend={"orientation": "h", "yref": "container", "y": 0})


def _name_lane(figure: go.Figure, lane: int, name: str) -> None:
    place = {"xref": "x domain", "yref": "y domain", "x": 0, "y": 0.5, "row": lane, "col": 1}
    figure.add_annotation(text=name, xanchor="right", xshift=-8, showarrow=False, **place)
