"""The course of one story or strand: its episodes, the gaps between them, and its kin."""

from itertools import groupby, pairwise
from math import ceil
from typing import NamedTuple

import polars as pl
from rich.text import Text

from topictide.cli.pages import analyst, front, strands
from topictide.cli.pages.layout import heading, paragraph, sparkline, width
from topictide.cli.terminal import Terminal
from topictide.cli.wording import counted
from topictide.results.courses import Course, Episode
from topictide.results.during import stories_during
from topictide.results.periods import Period
from topictide.results.search import Found, Hit
from topictide.results.stories import Stories, Story
from topictide.results.strands import Strand

_WHY = {"name": "By its name", "subject": "By its subject", "mention": "In passing"}


def search_page(
    out: Terminal, stories: Stories, query: str, found: Found, top: int, period: Period = None
) -> None:
    if not found.hits:
        loose = f"{counted(found.loose, 'post')} in no story {'does' if found.loose == 1 else 'do'}"
        advice = f"only {loose}" if found.loose else "try another word, or fewer words"
        heading(out, f"No story is about '{query}'", advice)
        return
    hits = found.hits[: 1 + (top + 1) // 2]
    ids = [hit.story for hit in hits]
    stories.labels(ids + _kin(_splits(stories, ids[0])[:top]))  # all in one pass over the run
    first, *others = listed = stories_during(stories, ids, period)
    notes = {story.id: _why(hit, story) for story, hit in zip(listed, hits, strict=True)}
    story_page(out, stories, first, top, period)
    heading(out, f"Why #{first.id} matches '{query}'")
    paragraph(out, notes[first.id], 2)
    if others:
        note = f"{len(others)} of {len(found.hits) - 1:,}"
        heading(out, f"Other stories with '{query}'", note)
        front.story_list(out, stories, others, top, first_rank=2, notes=notes, period=period)


def _why(hit: Hit, story: Story) -> str:
    posts = f"{hit.matches:,} of its {counted(story.posts, 'post')}"
    words = f" ({', '.join(hit.words)})" if hit.words else ""
    return f"{_WHY[hit.why]}: {posts} match{'es' * (hit.matches == 1)}{words}"


def story_page(
    out: Terminal, stories: Stories, story: Story, top: int, period: Period = None
) -> None:
    heading(out, f"#{story.id} {story.label}", f"{story.state}, {story.kind}")
    _tell_course(out, stories, story, top)
    strands.in_time_order(out, stories, story, top, period)
    if period is not None:
        return
    _tell_merges(out, stories, story, top)
    _tell_splits(out, stories, story, top)
    analyst.notes(out, stories, story.id)
    if story.state == "dormant" and (quiet := len(stories.slots) - 1 - max(story.course)):
        heading(out, "Dormant", f"no posts in the last {counted(quiet, 'slot')}")


def strand_page(out: Terminal, stories: Stories, strand: Strand, top: int) -> None:
    heading(out, f"Strand {strand.id}: {strand.label}")
    _tell_course(out, stories, strand, top)
    heading(out, "Part of")
    for story, group in groupby(strand.course.values(), lambda row: row["story"]):
        rows = list(group)
        span, posts = stories.span(rows[0]["place"], rows[-1]["place"]), _posts(rows)
        whole = f"#{story} {stories.label(story)}" if story else "No story"
        paragraph(out, f"{whole}: {span}, {counted(posts, 'post')}", 2)


def _tell_course(out: Terminal, stories: Stories, group: Course, top: int) -> None:
    episodes = group.episodes
    paragraph(out, ", ".join(group.keywords))
    paragraph(
        out,
        f"{counted(group.posts, 'post')} in {counted(len(group.course), 'slot')} and "
        f"{counted(len(episodes), 'episode')}; peak {stories.when(group.peak['place'])}",
    )
    places = range(min(group.course), max(group.course) + 1)
    if len(places) > 1:
        first, last = f"{stories.when(places[0])} ", f" {stories.when(places[-1])}"
        line = sparkline(out, group, places, width(out) - len(first + last), stories.first_partial)
        out.print(Text.assemble((first, "dim"), line, (last, "dim")), soft_wrap=True)

    by_size = sorted(range(len(episodes)), key=lambda number: -_posts(episodes[number]))
    told = {0, *by_size[:top]}
    for is_told, numbers in groupby(range(len(episodes)), told.__contains__):
        if not is_told:
            _pass_over(out, stories, [episodes[number] for number in numbers])
            continue
        for number in numbers:
            episode = episodes[number]
            gap = episode[0]["place"] - episodes[number - 1][-1]["place"] - 1
            start = "Born" if episode[0]["event"] == "born" else "Under way"
            opening = f"Back after {counted(gap, 'quiet slot')}" if number else start
            moments = ceil(top * _posts(episode) / group.posts)
            _tell(out, stories, opening, episode, moments)


def _posts(episode: Episode) -> int:
    return sum(row["posts"] for row in episode)


def _tell(out: Terminal, stories: Stories, opening: str, episode: Episode, moments: int) -> None:
    """Quote an episode's first slot, and the busiest of each of its parts."""
    span = stories.span(episode[0]["place"], episode[-1]["place"])
    heading(out, opening, f"{span}, {counted(_posts(episode), 'post')}")
    moments = min(moments, len(episode))
    edges = [part * len(episode) // moments for part in range(moments + 1)]
    busiest = [max(episode[a:b], key=lambda row: row["posts"]) for a, b in pairwise(edges)]
    for place, row in {row["place"]: row for row in [episode[0], *busiest]}.items():
        partial = " (partial)" if stories.slots["partial"][place] else ""
        facts = f"{stories.when(place)}{partial}, {counted(row['posts'], 'post')}"
        paragraph(out, f"{facts}: {' '.join(row['keywords'][:5])}", 2, "dim")
        paragraph(out, row["headline"], 4)


def _pass_over(out: Terminal, stories: Stories, episodes: list[Episode]) -> None:
    span = stories.span(episodes[0][0]["place"], episodes[-1][-1]["place"])
    posts = counted(sum(map(_posts, episodes)), "post")
    heading(out, counted(len(episodes), "smaller return"), f"{span}, {posts}")


def _tell_merges(out: Terminal, stories: Stories, story: Story, top: int) -> None:
    merges = stories.merges.filter(pl.col("chain").is_in(story.chains))
    if merges.is_empty():
        return
    told = merges.head(top)
    labels = stories.chain_labels([*{*told["chain"], *told["merged_into"]} - {story.id}])
    labels[story.id] = story.label
    heading(out, "Merges", f"{len(told)} of {len(merges):,}, where chains proved to be one story")
    for merge in told.to_dicts():
        younger, older = (f"#{merge[c]} {labels[merge[c]]}" for c in ("chain", "merged_into"))
        paragraph(out, f"{stories.when(merge['place'])}: {younger} joined {older}", 2)


class _Split(NamedTuple):
    child: int
    parent: int
    place: int


def _splits(stories: Stories, story: int) -> list[_Split]:
    """Return where the story came from, then the stories that came from it, the largest first."""
    chains, found = stories.chains_of(story), dict[tuple[int, int], _Split]()
    across = pl.col("chain").is_in(chains) != pl.col("split_from").is_in(chains)
    for *pair, place in stories.splits.filter(across)["chain", "split_from", "place"].rows():
        child, parent = map(stories.story_of, pair)
        if child in stories and parent in stories:
            found.setdefault((child, parent), _Split(child, parent, place))
    return sorted(
        found.values(), key=lambda one: (one.child != story, -stories.posts_in(one.child))
    )


def _kin(splits: list[_Split]) -> list[int]:
    return [id for split in splits for id in (split.child, split.parent)]


def _tell_splits(out: Terminal, stories: Stories, story: Story, top: int) -> None:
    if not (splits := _splits(stories, story.id)):
        return
    told = splits[:top]
    labels = stories.labels(_kin(told))
    heading(out, "Splits", f"{len(told)} of {len(splits):,}, where a strand grew apart")
    for *pair, place in sorted(told, key=lambda split: split.place):
        child, parent = (f"#{id} {labels[id]}" for id in pair)
        paragraph(out, f"{stories.when(place)}: {child} split from {parent}", 2)
