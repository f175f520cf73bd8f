"""Which paragraphs a chain's course or a slot's briefing has, and which slots each draws on."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from topictide.results.courses import Episode
from topictide.results.stories import Stories

EVENTS = ("born", "back", "continuing", "fading")
_MOST_SENTENCES, _MOST_IN_A_PHASE = 8, 4
_DAMPING = 0.7
_FADED = 0.5  # of a story's share of the slot before
_FEW_POSTS = 5


class Phase(NamedTuple):
    first: int
    last: int
    sentences: int


class Outline(NamedTuple):
    chain: int
    members: list[int]  # the chains whose posts it draws on
    event: str
    first: int  # the places of the slots that it is about
    last: int
    posts: int
    phases: list[Phase]  # those that it draws on


def course(stories: Stories, chain: int) -> Iterator[Outline]:
    story = stories.story(chain)
    for number, episode in enumerate(story.episodes):
        first, last = episode[0]["place"], episode[-1]["place"]
        posts, event = sum(row["posts"] for row in episode), "back" if number else "born"
        yield Outline(chain, story.chains, event, first, last, posts, _phases(episode))


def _sentences(posts: int, most: int) -> int:
    """One for a few posts, and one more each time that they double."""
    return min(max((posts // _FEW_POSTS).bit_length(), 1), most)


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
    """Yield every story of the slot under its event, the largest first; then the fading ones."""
    rows = {
        row["story"]: row for row in stories.shown(stories.timeline.filter(place=place)).to_dicts()
    }
    losses = {}
    for before in stories.shown(stories.timeline.filter(place=place - 1)).to_dicts():
        chain, share = before["story"], before["share"]
        now = rows.get(chain, {"share": 0, "posts": 0})
        # A story that others only outgrow is not fading.
        if now["share"] <= _FADED * share and now["posts"] < before["posts"]:
            losses[chain] = share - now["share"]
    for event in EVENTS:
        if event == "fading":
            chains = sorted(losses, key=losses.__getitem__, reverse=True)
        else:
            chains = [c for c, row in rows.items() if row["event"] == event and c not in losses]
        for chain in chains:
            posts = rows[chain]["posts"] if chain in rows else 0
            first = place - (event == "fading")
            sentences = _sentences(posts, 1 if event == "fading" else 2)
            members = stories.chains_of(chain)
            yield Outline(
                chain, members, event, place, place, posts, [Phase(first, place, sentences)]
            )
