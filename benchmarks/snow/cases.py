"""The corpora, and some windows of each."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from topictide import text
from topictide.records import Post, SlotPosts
from topictide.settings import Settings
from topictide.slots import Calendar
from topictide.sources import InputOptions, read_posts
from topictide.text.corpus import Corpus
from topictide.topics.window import window_corpus

Row = dict[str, object]


class Case(NamedTuple):
    file: str
    slot: str
    windows: int
    labelled: bool = False


CASES = {
    "snow2014_head": Case("snow2014_head.jsonl.gz", "15m", 1),
    "uk_election_2015": Case("uk_election_2015_raw.json.gz", "5m", 3),
    "crisis_mix": Case("crisis_mix.jsonl.gz", "1d", 5, labelled=True),
}


class Window(NamedTuple):
    start: int
    corpus: Corpus  # distinct documents
    tags: Corpus
    sentiment: np.ndarray  # per document: that of its first post
    document_of_post: np.ndarray
    labels: np.ndarray  # per post; -1 for none


@cache
def posts_of(path: Path, labelled: bool = False) -> list[Post]:
    """Return a file's posts in time order, each id once."""
    records = read_posts(path, InputOptions(keep_field=("label",) if labelled else ()))
    posts = {record.id: record for record in records if isinstance(record, Post)}
    return sorted(posts.values(), key=lambda post: (post.time, post.id))


def windows(corpora: Path, case: Case, settings: Settings) -> Iterator[Window]:
    """Yield the windows that end where equal parts of the posts have their middles."""
    posts, calendar = posts_of(corpora / case.file, case.labelled), Calendar(case.slot, "UTC")
    settings = settings.updated({"sentiment": True, "complete_tags": True})
    for part in range(case.windows):
        start, end = calendar.bounds(posts[(2 * part + 1) * len(posts) // (2 * case.windows)].time)
        first = calendar.before(start, settings.window - 1)
        inside = [post for post in posts if first <= post.time < end]
        slots = [
            text.slot_terms(_slot(list(its_posts), *bounds), settings)
            for bounds, its_posts in groupby(inside, lambda post: calendar.bounds(post.time))
        ]
        corpus, _, place = window_corpus(slots, settings)
        firsts = np.cumsum([0, *(len(slot.corpus) for slot in slots)])
        documents = [at + slot.document_of_post for at, slot in zip(firsts, slots, strict=False)]
        sentiment = np.concatenate([slot.sentiment for slot in slots])
        labels = [(post.fields or {}).get("label") for post in inside]
        yield Window(
            start,
            corpus,
            text.join([slot.hashtags for slot in slots]).regrouped(place, len(corpus)),
            sentiment[np.unique(place, return_index=True)[1]],
            place[np.concatenate(documents)],
            numbered(labels),
        )


def numbered(labels: list[str | None]) -> np.ndarray:
    return np.unique(["", *(label or "" for label in labels)], return_inverse=True)[1][1:] - 1


def _slot(posts: list[Post], start: int, end: int) -> SlotPosts:
    nothing = [None] * len(posts)
    return SlotPosts(
        start,
        end,
        keys=range(len(posts)),
        ids=[post.id for post in posts],
        texts=[post.text for post in posts],
        titles=[post.title for post in posts],
        authors=nothing,
        hashtags=[json.dumps(post.hashtags) for post in posts],
        links=nothing,
        images=nothing,
    )
