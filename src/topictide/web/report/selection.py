"""The stories that a page has room for, with their rows and strands."""

from typing import Any

import msgspec
import polars as pl

from topictide.queries import labels, ranking, strands
from topictide.queries.stories import Stories
from topictide.records import SENTIMENTS
from topictide.web.report.examples import LONGEST_TEXT

# The 100th story of the run matters as much as one that once came 10th in a slot.
_RUN_RANKS_PER_SLOT_RANK = 10
# So many lead a front page, in the order and under the labels that `show` gives them.
_LEADING, _MOST_SLOTS = 10, 400
_KEYWORDS = 6
NEWS = pl.col("mark").replace({"born": "new", "continuing": None})
# A headline that the page can take from another row is left out.
OWN_HEADLINE = pl.when(pl.col("headline").ne_missing(pl.col("usual"))).then("headline")


def story_rows(stories: Stories, timeline: pl.DataFrame) -> pl.DataFrame:
    """Return the timeline in the order of the front pages, with what is `news` in each row."""
    keys = ["place", "story"]
    return (
        stories.shown(ranking.weights(stories))
        .sort("place", "worth", "story", descending=[False, True, False])
        .select(*keys, pl.col("weight").round(3), news=NEWS)
        .join(with_links(stories, timeline), on=keys, maintain_order="left")
        .join(_leading(stories), on=keys, how="left", maintain_order="left")
        .sort("place", "order", nulls_last=True, maintain_order=True)
        .with_columns(
            pl.col(*SENTIMENTS).round_sig_figs(4),
            order=pl.int_range(1, pl.len() + 1).over("place"),
        )
    )


def with_links(stories: Stories, rows: pl.DataFrame, **among: Any) -> pl.DataFrame:
    """Keep a row's `link` only if several of its posts share it, and add what a preview has."""
    previews = stories.session.tables.read("previews").select(
        "link", link_title=pl.col("title").str.head(LONGEST_TEXT), preview="image"
    )
    found = stories.session.browsing.shared_links(**among)
    shared = {(slot, stories.story_of(part), link) for slot, part, link in found}
    own = rows.select(pl.col("slot").cast(pl.Int64), "story", "link").rows()
    is_shared = pl.Series([row in shared for row in own], dtype=pl.Boolean)
    return rows.join(previews, on="link", how="left", maintain_order="left").with_columns(
        pl.when(is_shared).then(pl.col("link", "link_title")),
        pl.col("keywords").list.head(_KEYWORDS),
        image=pl.coalesce("image", "preview"),
    )


def spellings(stories: Stories, ids: list[int]) -> list[dict[str, str]]:
    stored = dict(stories.facts("spellings", ids).rows())
    return [msgspec.json.decode(stored[id] or "{}") for id in ids]


def _leading(stories: Stories) -> pl.DataFrame:
    """A row has a `label` if its slot names the story otherwise than the whole run does."""
    busiest = stories.slots.sort("posts", "slot", descending=True)["place"][:_MOST_SLOTS]
    whole = dict(stories.table["story", "label"].rows())
    lasting = set(stories.table.filter(pl.col("slots") > 1)["story"])
    tops = {place: ranking.top_of_slot(stories, _LEADING, place).stories for place in busiest}
    own = labels.in_slots(
        stories, {place: top for place, top in tops.items() if lasting.intersection(top)}
    )
    rows = []
    for place, top in tops.items():
        names = own.get(place, whole)
        for order, story in enumerate(top):
            differs = story in lasting and names[story] != whole[story]
            rows.append((place, story, order, names[story] if differs else None))
    schema = {"place": pl.UInt32, "story": pl.Int64, "order": pl.Int64, "label": pl.String}
    return pl.DataFrame(rows, pl.Schema(schema), orient="row")


def chosen(overview: pl.DataFrame, rows: pl.DataFrame, room: int) -> pl.DataFrame:
    """Keep whole stories, the highest ranking first, until their rows fill the room."""
    best = rows.group_by("story").agg(best=pl.min("order"))
    in_run = pl.col("rank") / _RUN_RANKS_PER_SLOT_RANK
    return (
        overview.join(best, on="story")
        .sort(pl.min_horizontal("best", in_run), "rank")
        .filter(pl.col("slots").cum_sum() - pl.col("slots") < room)
        .sort("rank")
    )


def strand_tables(stories: Stories, timeline: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the strands and their rows."""
    withheld = stories.session.tables.read("withheld_strands")
    table, rows = (
        each.join(withheld, on="strand", how="anti", maintain_order="left")
        for each in (strands.table(stories), stories.placed(strands.timeline(stories)))
    )
    # A strand that passes through a hidden story keeps its count there, and names no story.
    shown = pl.when(~pl.col("story").is_in(stories.hidden)).then("story")
    table, rows = table.with_columns(shown), rows.with_columns(shown)
    peaks = rows.select("strand", peak_slot="slot", usual="headline")
    of_story = timeline.select("place", "story", usual="headline")
    return (
        table.join(peaks, on=["strand", "peak_slot"], maintain_order="left").with_columns(
            OWN_HEADLINE
        ),
        rows.join(of_story, on=["place", "story"], how="left", maintain_order="left").with_columns(
            OWN_HEADLINE
        ),
    )


def parts(stories: Stories) -> pl.DataFrame:
    """Count the posts that strands have in each slot of the stories that have several."""
    rows = stories.placed(stories.shown(stories.read("part_strands", None)))
    counts = rows.group_by("place", "strand", "story").agg(pl.sum("posts"))
    return counts.filter(pl.n_unique("strand").over("story") > 1).sort("place", "story", "strand")
