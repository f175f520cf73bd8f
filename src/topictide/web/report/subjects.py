"""A page's subjects: their shares, trends and passages."""

from contextlib import suppress
from typing import Any

import polars as pl

from topictide.analysis.trends import trends
from topictide.errors import TopictideError
from topictide.queries import subjects
from topictide.queries.stories import Stories
from topictide.web.report import examples, selection
from topictide.web.report.scan import Scan, field_column

_MOST_ROWS = 200_000  # of courses
_MOST_GROUPS = 12
_DRAWN = 8


def part(stories: Stories, scan: Scan) -> dict[str, Any]:
    """Subjects are few, so a page holds all that are shown."""
    listed = subjects.listed(stories)
    ids = [subject.id for subject in listed]
    mains = stories.story_slots("posts", ids).select("place", "posts", subject="story")
    rows = (
        subjects.courses(stories)
        .filter(pl.col("subject").is_in(ids))
        .join(mains, on=["place", "subject"], how="left", maintain_order="left")
        .with_columns(pl.col("shares").round(3), pl.col("posts").fill_null(0))
    )
    typical, drawn = subjects.typical_posts(stories, ids), _drawn(stories, scan, ids)
    posts = examples.read(
        stories, pl.Series([row["post"] for row in (*typical, *drawn)], dtype=pl.Int64)
    )
    cards = posts.rows_by_key("post", named=True, unique=True)

    def quoted(passages: list[dict[str, Any]], id: int) -> list[dict[str, Any]]:
        return [_card(cards[row["post"]], row["text"]) for row in passages if row["story"] == id]

    under = stories.shown(subjects.of_stories(stories)).sort("story")
    return {
        "subjects": [
            {name: value for name, value in subject._asdict().items() if name != "course"}
            | {"typical": quoted(typical, subject.id), "random": quoted(drawn, subject.id)}
            | {"spellings": spellings}
            | {"stories": under.filter(subject=subject.id)["story"].to_list()}
            for subject, spellings in zip(listed, selection.spellings(stories, ids), strict=True)
        ],
        "rows": (rows if len(rows) <= _MOST_ROWS else rows.clear()).to_dict(as_series=False),
        "days": _days(stories, scan, ids).to_dict(as_series=False),
        "trends": _trends(stories, scan) if ids else [],
    }


def _days(stories: Stories, scan: Scan, ids: list[int]) -> pl.DataFrame:
    """Return the subjects' posts and shares by day, if the slots are longer than that."""
    posts = scan.posts.select("post", "place", "day")
    shares = subjects.shares(stories, None if posts["day"].max() else [])
    rows = (
        shares.filter(pl.col("subject").is_in(ids))
        .join(posts, on="post")
        .group_by("place", "day", "subject")
        .agg(posts=pl.sum("is_main"), shares=pl.sum("share").round(3))
        .sort("place", "day", "subject")
    )
    return rows if len(rows) <= _MOST_ROWS else rows.clear()


def _card(post: dict[str, Any], passage: str) -> dict[str, Any]:
    """Of a long post, the passage on the subject is shown."""
    if len(post["text"]) < examples.LONGEST_TEXT and post["text"] in passage:
        return post
    text = passage.removeprefix(f"{post['title']}\n")
    return post | {"text": examples.shortened(pl.Series([text]))[0]}


def _drawn(stories: Stories, scan: Scan, ids: list[int]) -> list[dict[str, Any]]:
    """Draw among the posts with a share of each subject."""
    shares = stories.with_story(stories.session.tables.read("part_shares", "post chain start size"))
    rows = (
        shares.filter(pl.col("story").is_in(ids))
        .join(scan.quotable.select("post", "draw"), on="post")
        .sort("story", "draw", "start")
        .unique(["story", "post"], keep="first", maintain_order=True)
        .filter(pl.int_range(pl.len()).over("story") < _DRAWN)
        .to_dicts()
    )
    texts = stories.session.texts.of([row["post"] for row in rows])
    return [r | {"text": texts[r["post"]][1][r["start"] : r["start"] + r["size"]]} for r in rows]


def _trends(stories: Stories, scan: Scan) -> list[dict[str, Any]]:
    """Test over time, and by each of the page's fields whose few values it shows anyway."""
    found = []
    for field in [None, *scan.fields]:
        if field is not None:
            every, shown = (p[field_column(field)].explode() for p in (scan.posts, scan.quotable))
            is_a_name = field in ("author", "source") or field.endswith("document")
            if is_a_name or not shown.n_unique() == every.n_unique() <= _MOST_GROUPS:
                continue
        with suppress(TopictideError):  # There is one time only, or one value.
            table, assumptions = trends(stories, by=field)
            rows = table.drop("label", "share").to_dicts()
            found.append({"field": field, "rows": rows, "assumptions": assumptions})
    return found
