"""Which stories come first: as news, by their size, or by their burst."""

from typing import NamedTuple

import polars as pl

from topictide.answers import Period
from topictide.queries.stories import Stories
from topictide.records import ROUTINE, STANDING
from topictide.view import news


class Selection(NamedTuple):
    stories: list[int]  # the best first
    routine: list[int]  # those that were passed over on the way


def top(stories: Stories, count: int, period: Period = None) -> Selection:
    """Return the first stories of the run or of a period, as an editor would read them."""
    return _selected(stories, by_worth(stories, period), count)


def top_standing(stories: Stories, count: int, period: Period = None) -> Selection:
    return _selected(stories, by_worth(stories, period).filter(~pl.col("bursts")), count)


def top_of_slot(stories: Stories, count: int, place: int) -> Selection:
    """Like `top`, with the standing stories last, but for those that return or surge."""
    rows = by_worth(stories, (place, place))
    chosen, steady = _selected(stories, rows, count), rows.filter(mark="continuing", kind=STANDING)
    chosen.stories.sort(key=set(steady["story"]).__contains__)
    return chosen


def marks(stories: Stories, place: int) -> dict[int, str]:
    """Return each story's mark in a slot, the best news first: born, back, surge or continuing."""
    return dict(by_worth(stories, (place, place))["story", "mark"].rows())


def weights(stories: Stories, period: Period = None) -> pl.DataFrame:
    """Return each story's `mark`, `worth` and `weight` in each slot."""
    rows = stories.story_slots("voices past mark worth", None, period).sort("story", "place")
    return news.weighed(rows, stories.facts("voices", rows["story"].unique()), stories.slots)


def by_size(stories: Stories, period: Period = None) -> list[int]:
    """Return the stories that are shown by their posts, or with `--rank` by their highest burst."""
    rows = stories.facts("posts")
    if period or stories.by_burst:
        figures = [pl.max("burst"), pl.sum("posts")] if stories.by_burst else [pl.sum("posts")]
        rows = stories.counts(period).group_by("story").agg(figures).sort("story")
    ranked = rows.sort(rows.columns[1:], descending=True, maintain_order=True)
    return stories.shown(ranked)["story"].to_list()


def by_worth(stories: Stories, period: Period) -> pl.DataFrame:
    if period is None:
        rows = stories.facts("worth kind bursts")
    else:
        if period[0] == period[1]:
            rows = stories.story_slots("worth mark", None, period)
        else:
            rows = weights(stories, period).group_by("story").agg(worth=pl.sum("weight").round(6))
        rows = rows.join(stories.facts("kind bursts", rows["story"]), on="story")
    return rows.sort("worth", "story", descending=[True, False])


def _selected(stories: Stories, rows: pl.DataFrame, count: int) -> Selection:
    is_news = pl.col("kind") != ROUTINE
    rows = stories.shown(rows).filter(is_news.cum_sum() - is_news < count)
    return Selection(*(rows.filter(test)["story"].to_list() for test in (is_news, ~is_news)))
