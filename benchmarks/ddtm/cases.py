"""The streams of the next-slot test, and the tokens that every model is given."""

import gzip
import json
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from topictide import text
from topictide.settings import Settings
from topictide.slots import Calendar, to_instant
from topictide.text.corpus import Corpus
from topictide.topics.window import window_corpus

MIN_POSTS = 50  # a slot with fewer can't support 30 topics


class Case(NamedTuple):
    corpus: str
    slot: str
    min_count: int
    n_slots: int  # DTM is fitted anew for each test, which is too slow for a whole corpus

    @property
    def options(self) -> dict[str, Any]:
        return {"preset": "ddtm", "slot": self.slot, "min_count": self.min_count}


class Slot(NamedTuple):
    start: int
    posts: list[dict[str, Any]]
    terms: Corpus  # all of them
    modelled: Corpus  # those that the preset keeps


CASES = {
    "news": Case("news_articles_2017", "1d", 5, 7),
    "tweets": Case("health_tweets", "1w", 3, 8),
}


def load(corpora: Path, case: Case) -> list[Slot]:
    """Return the last slots of the corpus that have enough posts."""
    calendar, settings = Calendar(case.slot, "UTC"), Settings().updated(case.options)
    by_slot = defaultdict(list)
    with gzip.open(corpora / f"{case.corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for post in sorted(map(json.loads, lines), key=lambda post: (post["time"], post["id"])):
            by_slot[calendar.start(to_instant(datetime.fromisoformat(post["time"])))].append(post)
    slots = []
    for start in [start for start in by_slot if len(by_slot[start]) >= MIN_POSTS][-case.n_slots :]:
        posts = by_slot[start]
        texts = ["\n".join(filter(None, [post.get("title"), post["text"]])) for post in posts]
        terms = text.count_terms(texts)
        slots.append(Slot(start, posts, terms.corpus, window_corpus([terms], settings)[0]))
    return slots
