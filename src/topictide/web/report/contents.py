"""All that a page knows of its run but the words of its posts, as parts of plain data."""

from typing import Any, NamedTuple

import polars as pl

from topictide.queries import history, silence
from topictide.queries.export import times_as_text
from topictide.queries.stories import Stories
from topictide.queries.subjects import come_first
from topictide.records import SENTIMENTS
from topictide.web.report import examples, selection, subjects
from topictide.web.report.about import about, basics
from topictide.web.report.leading import who_led
from topictide.web.report.scan import Scan
from topictide.web.report.trees import trees

Part = dict[str, Any]


class Room(NamedTuple):
    """About how many of each a page may hold."""

    rows: int = 60_000
    posts: int = 70_000
    leaves: int = 50_000


class Contents:
    """A slot's `place` is its position among the slots with posts."""

    def __init__(self, stories: Stories, scan: Scan) -> None:
        self._stories, self._census = stories, scan
        timeline = stories.timeline()
        self._rows = selection.story_rows(stories, timeline)
        self._strands, self._strand_rows = selection.strand_tables(stories, timeline)
        self._parts, self._leaders = selection.parts(stories), who_led(stories, scan)
        self._summaries = summaries(stories)
        self._topics = stories.session.excerpts.topics_per_slot()
        self._subjects = subjects.part(stories, scan)
        self._fixed: Part = (
            basics(stories)
            | about(stories)
            | {
                "subjects": len(self._subjects["subjects"]),
                "subjectsLead": come_first(stories),
                "slots": _slots(stories, self._rows, scan),
                "merges": merges(stories),
                "splits": _splits(stories),
                "fields": scan.fields,
                "allFields": scan.fields,
                "longest_text": examples.LONGEST_TEXT,
            }
        )

    def parts(self, room: Room) -> dict[str, Part]:
        """A page unpacks each part when it first needs it. Tables go as columns."""
        kept = selection.chosen(self._stories.table, self._rows, room.rows)
        rows = _among(self._rows, kept, "story")
        homes = _among(self._strand_rows, kept, "story")
        strand_rows = _among(self._strand_rows, homes, "strand")
        places = strand_rows.select("place", "strand").with_row_index("row")
        parts = _among(self._parts, kept, "story").join(
            places, on=["place", "strand"], maintain_order="left"
        )
        strands = _among(self._strands, strand_rows, "strand")
        details = self._details(kept, rows, strand_rows, room.posts)
        windows, stretches = trees(self._stories, self._topics, room.leaves)
        counts = parts.group_by("story").agg(strands=pl.n_unique("strand"))
        peaks = rows.select("story", peak_slot="slot", usual="headline")
        kept = (
            kept.join(counts, on="story", how="left", maintain_order="left")
            .join(peaks, on=["story", "peak_slot"], maintain_order="left")
            .with_columns(selection.OWN_HEADLINE, pl.col("strands").fill_null(0))
        )
        chains = [self._stories.chains_of(story) for story in kept["story"]]
        kept = kept.with_columns(pl.Series("chains", chains, pl.List(pl.Int64)))
        core = self._fixed | {
            "stories": _columns(kept, "story label kind rank state chains posts headline strands"),
            "rows": _columns(rows, "place story posts weight news label headline"),
            "held": {
                "stories": len(kept),
                "rows": len(rows),
                "strands": len(strands),
                "topics": sum(len(tree["leaves"]) for tree in windows),
                "posts": len(details["posts"]["id"]),
            },
            "totals": {
                "stories": self._rows["story"].n_unique(),
                "rows": len(self._rows),
                "strands": len(self._strands),
                "topics": sum(self._topics.values()),
                "posts": sum(self._fixed["account"]["statuses"].values()),
            },
            "tree_slots": [tree["leaves"][-1]["place"] for tree in windows],
        }
        return {
            "core": core,
            "strands": {
                "strands": _columns(strands, "strand story label posts headline"),
                "rows": _columns(strand_rows, "place strand story posts headline"),
                "parts": _columns(parts, "story row posts"),
            },
            "details": details,
            "subjects": self._subjects,
            "trees": {"windows": windows, "stretches": stretches},
        }

    def _details(
        self, kept: pl.DataFrame, rows: pl.DataFrame, strand_rows: pl.DataFrame, room: int
    ) -> Part:
        scan, told = self._census, _among(self._summaries, kept, "story")
        all_picks = {
            "stories": examples.of_stories(scan, kept),
            "rows": examples.of_rows(scan, rows),
            "strand_rows": examples.of_strand_rows(scan, strand_rows),
            "summaries": examples.of_summaries(scan, told),
        }
        picks, keys = examples.within(all_picks, room)
        posts = examples.read(self._stories, keys)
        headlines = pl.concat(
            [
                examples.headlines(picks["rows"], rows["headline"]),
                examples.headlines(
                    picks["strand_rows"], strand_rows["headline"].fill_null(strand_rows["usual"])
                ),
            ]
        )
        return {
            "stories": _columns(kept.with_columns(pl.col("keywords").fill_null([])), "keywords")
            | {"spellings": selection.spellings(self._stories, kept["story"].to_list())}
            | examples.lists(picks["stories"], len(kept), posts, "random"),
            "rows": _columns(rows, "authors keywords link link_title image", *SENTIMENTS)
            | examples.lists(picks["rows"], len(rows), posts, "typical", "random"),
            "strand_rows": _columns(strand_rows, "authors")
            | examples.lists(picks["strand_rows"], len(strand_rows), posts, "typical", "random"),
            "summaries": told.drop("post_ids").to_dict(as_series=False)
            | examples.lists(picks["summaries"], len(told), posts, "quoted"),
            "leaders": _among(self._leaders, kept, "story").to_dict(as_series=False),
            "posts": examples.without(posts, headlines).drop("post").to_dict(as_series=False),
        }


def _among(rows: pl.DataFrame, others: pl.DataFrame, key: str) -> pl.DataFrame:
    return rows.join(others, on=key, how="semi", maintain_order="left")


def _columns(table: pl.DataFrame, names: str, *more: str) -> Part:
    return table.select(*names.split(), *more).to_dict(as_series=False)


def _slots(stories: Stories, rows: pl.DataFrame, scan: Scan) -> Part:
    assigned = scan.posts.group_by("place").agg(assigned=pl.count("story"))
    counts = rows.group_by("place").agg(stories=pl.len()).join(assigned, on="place")
    slots = stories.slots.join(counts, on="place", how="left", maintain_order="left").fill_null(0)
    why = [
        None if n else silence.reason(stories, (at, at)) for at, n in enumerate(slots["stories"])
    ]
    named = times_as_text(slots).rename({"slot": "start", "slot_end": "end"})
    return _columns(named, "start end posts partial stories assigned") | {"why": why}


def merges(stories: Stories, **among: Any) -> list[Part]:
    """The slot of a merge may since have lost all its posts."""
    rows = stories.session.tables.read("merges", **among)
    places = (
        stories.slots["slot"].search_sorted(rows["slot"]).clip(0, max(len(stories.slots) - 1, 0))
    )
    return rows.select("chain", place=places).to_dicts()


def _splits(stories: Stories) -> list[Part]:
    return [{"place": at, "story": new, "from": old} for at, new, old in history.splits(stories)]


def summaries(stories: Stories) -> pl.DataFrame:
    """Return the paragraphs of the latest call for each chain and slot."""
    slots, rows = stories.slots, stories.with_story(stories.session.tables.read("summaries"))
    rows = rows.filter(~pl.col("story").is_in(stories.hidden))
    of_chain = pl.col("subject") == "chain"
    subject = pl.when(of_chain).then("chain").otherwise(pl.col("slot").cast(pl.Int64))
    call = pl.struct("model", "focus", "without").struct.json_encode()
    rows = rows.with_row_index().with_columns(
        first=slots["slot"].search_sorted(rows["slot"]),
        last=slots["slot_end"].search_sorted(rows["slot_end"], side="right").clip(1) - 1,
    )
    # Edits and late posts may have changed the story's size since.
    sizes = (
        rows.join(stories.story_slots("posts").select("story", "place", now="posts"), on="story")
        .filter(pl.col("place").is_between("first", "last"))
        .group_by("index")
        .agg(pl.sum("now"))
    )
    return (
        rows.join(sizes, on="index", how="left", maintain_order="left")
        .with_columns(posts=pl.col("now").fill_null(0))
        .filter(pl.col("first") <= pl.col("last"))
        .filter(call == call.last().over(of_chain, subject))
        # What was told of a chain before it merged is not its story's course.
        .filter(~of_chain | (pl.col("chain") == pl.col("story")))
        # A model's folder is a path of the author's machine.
        .with_columns(pl.col("model").str.replace(r"^(?:[/~.]|\w:).*[/\\]([^/\\]+)[/\\]?$", "$1"))
        .drop("slot", "slot_end", "index", "now")
    )
