"""Which paragraphs a story's course or a slot's briefing has, and which posts each draws on."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import polars as pl

from topictide.answers import Episode
from topictide.queries import ranking
from topictide.queries.stories import Stories

EVENTS = ("born", "back", "continuing", "fading")
_MOST_SENTENCES, _MOST_IN_A_PHASE = 16, 4
_DAMPING = 0.7
_FADED = 0.5  # of a story's share of the slot before
_FEW_POSTS = 5
_LONG_STORY = 6  # sentences, from which on each doubling of the posts gives two more
_FEWEST_OF_A_STRAND = 3  # posts in a phase


class Phase(NamedTuple):
    first: int
    last: int
    sentences: int
    strand: int | None = None  # its posts alone are drawn on


class Outline(NamedTuple):
    chain: int
    members: list[int]  # the chains whose posts it draws on
    event: str
    first: int  # the places of the slots that it is about
    last: int
    posts: int
    phases: list[Phase]  # those that it draws on, in time order


def course(stories: Stories, chain: int, by_strands: bool) -> Iterator[Outline]:
    story = stories.story(chain)
    strands = stories.placed(stories.read("part_strands", [chain]))
    told: Counter[int] = Counter()
    for number, episode in enumerate(story.episodes):
        first, last = episode[0]["place"], episode[-1]["place"]
        posts, event = sum(row["posts"] for row in episode), "back" if number else "born"
        phases = _phases(episode)
        if by_strands:
            phases = [step for phase in phases for step in _steps(phase, strands, told)]
        yield Outline(chain, story.chains, event, first, last, posts, phases)


def _steps(phase: Phase, strands: pl.DataFrame, told: Counter[int]) -> list[Phase]:
    """Give a sentence to each of the phase's largest strands, in its busiest slot there.

    A strand that has been told gives way to a smaller one that has not.
    """
    rows = strands.filter(pl.col("place").is_between(phase.first, phase.last))
    busiest = pl.col("place").sort_by("posts", "place", descending=[True, False]).first()
    sizes = rows.group_by("strand").agg(pl.sum("posts"), busiest).sort("strand")
    large = sizes.filter(pl.col("posts") >= _FEWEST_OF_A_STRAND).rows()
    chosen = sorted(large, key=lambda row: -row[1] / (1 + 2 * told[row[0]]))[: phase.sentences]
    told.update(strand for strand, *_ in chosen)
    steps = sorted(Phase(place, place, 1, strand) for strand, _, place in chosen)
    left = phase.sentences - len(steps)
    return steps + [phase._replace(sentences=left)] * (left > 0)


def _sentences(posts: int, most: int) -> int:
    """One for a few posts, and one more each time that they double."""
    doublings = max((posts // _FEW_POSTS).bit_length(), 1)
    return min(doublings + max(doublings - _LONG_STORY, 0), most)


def _phases(episode: Episode) -> list[Phase]:
    """Share out the sentences, so that busy stretches get more and quiet ones still some."""
    posts = np.array([row["posts"] for row in episode])
    claims = posts**_DAMPING
    claims *= _sentences(int(posts.sum()), _MOST_SENTENCES) / claims.sum()
    starts = np.unique((np.cumsum(claims) - claims / 2).astype(int), return_index=True)[1]
    return [
        Phase(
            episode[start]["place"],
            episode[end - 1]["place"],
            min(max(round(claims[start:end].sum()), 1), _MOST_IN_A_PHASE),
        )
        for start, end in pairwise([*starts.tolist(), len(episode)])
    ]


def briefing(stories: Stories, place: int) -> Iterator[Outline]:
    """Yield the slot's stories under their events, the best news first; then the fading ones."""
    timeline = stories.shown(stories.timeline((max(place - 1, 0), place)))
    rows = {row["story"]: row for row in timeline.filter(place=place).to_dicts()}
    marks = {id: mark for id, mark in ranking.marks(stories, place).items() if id in rows}
    losses = {}
    for before in timeline.filter(place=place - 1).to_dicts():
        chain, share = before["story"], before["share"]
        now = rows.get(chain, {"share": 0, "posts": 0})
        # A story that others only outgrow is not fading.
        if now["share"] <= _FADED * share and now["posts"] < before["posts"]:
            losses[chain] = share - now["share"]
    # What leads the slot's front page leads the briefing.
    leading = {
        marks[id].replace("surge", "continuing")
        for id in ranking.top_of_slot(stories, 1, place).stories
    }
    for event in sorted(EVENTS, key=lambda event: event not in leading):
        if event == "fading":
            chains = sorted(losses, key=losses.__getitem__, reverse=True)
        else:
            wanted = (event, "surge") if event == "continuing" else (event,)
            chains = [id for id, mark in marks.items() if mark in wanted and id not in losses]
        for chain in chains:
            posts = rows[chain]["posts"] if chain in rows else 0
            first = place - (event == "fading")
            sentences = _sentences(posts, 1 if event == "fading" else 2)
            members = stories.chains_of(chain)
            yield Outline(
                chain, members, event, place, place, posts, [Phase(first, place, sentences)]
            )
