"""Who led each story, by each of a page's fields."""

import polars as pl

from topictide.analysis import leaders
from topictide.queries.stories import Stories
from topictide.web.report.scan import MOST_VALUES, Scan, field_column

_FEWEST_POSTS = 10  # of a story, for its order of outlets to mean something
_TIME = "%Y-%m-%dT%H:%M"


def who_led(stories: Stories, scan: Scan) -> pl.DataFrame:
    """Return the first rows of each story's `leaders`, with their `field`. `lag` is in seconds."""
    large = stories.facts("posts").filter(pl.col("posts") >= _FEWEST_POSTS)
    members = scan.members.join(large, on="story", how="semi")
    tables = [pl.DataFrame(schema={"story": pl.Int64})]
    for field in scan.fields if len(members) else ():
        posts = scan.posts.select("post", "time", value=field_column(field))
        posts = posts.explode("value").drop_nulls()
        coverage = posts.group_by("value").agg(
            covered_from=pl.min("time"), covered_to=pl.max("time"), total=pl.len()
        )
        # A value that only withheld posts have in a story is not named.
        quotable = scan.quotable.select("post", value=field_column(field)).explode("value")
        named = members.join(quotable, on="post").select("story", "value")
        rows = leaders.ranked(stories, members.join(posts, on="post"), coverage, large)
        rows = rows.join(named, on=["story", "value"], how="semi", maintain_order="left")
        tables.append(
            rows.filter(pl.int_range(pl.len()).over("story") < MOST_VALUES).select(
                *("story", "value", "posts", "starts_later"),
                pl.col("first_time", "covered_from").dt.to_string(_TIME),
                pl.col("lag").dt.total_seconds(),
                field=pl.lit(field),
            )
        )
    return pl.concat(tables, how="diagonal")
