"""Stories and posts in the shapes that the page's views take."""

from collections.abc import Iterable
from typing import Any

import msgspec
import polars as pl

from topictide.answers import Period, Row
from topictide.queries import tables
from topictide.queries.stories import Stories
from topictide.store import zones
from topictide.text.words import unescape
from topictide.web.report.selection import NEWS

_LONGEST_TEXT = 100_000
_LINKS = 3


def facts(stories: Stories, ids: Iterable[int | None]) -> list[Row]:
    """Return what is said of these stories wherever they are named."""
    wanted = [id for id in dict.fromkeys(ids) if id and id not in stories.hidden]
    rows = stories.facts("label kind posts headline keywords spellings last_slot", wanted)
    strands = stories.session.browsing.strands_of(wanted)
    return [
        row
        | {"strands": strands.get(row["story"], 0), "chains": []}
        | {"spellings": msgspec.json.decode(row["spellings"] or "{}")}
        for row in rows.with_columns(state=stories.state()).drop("last_slot").to_dicts()
    ]


def lanes(stories: Stories, ids: list[int], period: Period = None) -> dict[str, Any]:
    """Return these stories, with a row for each of their slots."""
    heads = stories.read("part_rows", ids, period, "slot chain rank headline")
    heads = stories.speakers_first(heads).unique(["slot", "story"], keep="first")
    rows = stories.story_slots("posts mark", ids, period).join(heads, on=["slot", "story"])
    columns = rows.sort("place").select("place", "story", "posts", "headline", news=NEWS)
    return {"stories": facts(stories, ids), "rows": columns.to_dict(as_series=False)}


def cards(stories: Stories, keys: list[int], matches: pl.DataFrame | None = None) -> list[Row]:
    """Return these posts whole, in this order."""
    words = {} if matches is None else dict(matches.filter(pl.col("post").is_in(keys)).rows())
    withheld = set(stories.session.tables.read("withheld", post=keys)["post"])
    found = {}
    for own, kept in tables.posts(stories, post=keys):
        times = zones.wall_clock(own["time"]).dt.to_string("%Y-%m-%dT%H:%M")
        columns = "post id platform sentiment author title text links story subject".split()  # noqa: SIM905
        for at, row in enumerate(own[columns].with_columns(time=times).to_dicts()):
            key = row["post"]
            found[key] = row | {
                "title": unescape(row["title"] or ""),
                "text": unescape(row["text"][:_LONGEST_TEXT]),
                "links": row["links"][:_LINKS],
                "fields": {name: values.gather([at]).to_list()[0] for name, values in kept.items()},
                "marks": words.get(key) or [],
                "isWithheld": key in withheld,
            }
    return [found[key] for key in keys if key in found]
