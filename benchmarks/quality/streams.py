"""The streams: corpora as they are, and two harder mixes made from others."""

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

# These have no labels of events, and are judged by the subjects of audits.json.
AUDITED = ("health_tweets", "wire_2011", "uk_election_2015_raw", "airline_sentiment")
# No rule or number is chosen by these.
CHECKS = ("timeline17", "allsides_roundups", "nyt_front")
_FIRST_DAY = date(2013, 1, 1)
_ONSET_POSTS = 10
_EVENTS_AT_ONCE = 8

Posts = list[dict[str, Any]]


class Stream(NamedTuple):
    corpus: str
    mix: Callable[[Posts], Iterator[dict[str, Any]]] | None = None
    slot: str = "1d"
    suffix: str = ".jsonl.gz"

    def source(self, corpora: Path) -> Path:
        return corpora / f"{self.corpus}{self.suffix}"

    def file(self, corpora: Path, scratch: Path) -> Path:
        """Return the stream's file, which for a mix is written into `scratch`."""
        if self.mix is None:
            return self.source(corpora)
        mixed = list(self.mix(read(self.source(corpora))))
        mixed.sort(key=lambda post: (post["time"], post["id"]))
        path = scratch / "mix.jsonl.gz"
        with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as lines:
            lines.writelines(f"{json.dumps(post)}\n" for post in mixed)
        return path


def read(path: Path) -> Posts:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _big_overlap(posts: Posts) -> Iterator[dict[str, Any]]:
    """Start each collection a day after the last. Its off-topic posts stay, without a label."""
    seen = set()
    for number, collection in enumerate(_grouped(posts, "collection")):
        for post in _moved(collection, _FIRST_DAY + timedelta(number)):
            # Two collections can hold the same tweet, and the scorer needs unique ids.
            if post["id"] not in seen:
                seen.add(post["id"])
                yield post | {"label": None} if post["label"] == "off-topic" else post


def _same_day(posts: Posts) -> Iterator[dict[str, Any]]:
    """Start the first events of the corpus all on one day."""
    for event in _grouped(posts, "label")[:_EVENTS_AT_ONCE]:
        yield from _moved(event, _FIRST_DAY)


def _grouped(posts: Posts, field: str) -> list[Posts]:
    groups = defaultdict(list)
    for post in sorted(posts, key=lambda post: post["time"]):
        if post.get(field):
            groups[post[field]].append(post)
    return list(groups.values())


def _moved(posts: Posts, start: date) -> Iterator[dict[str, Any]]:
    """Shift posts by whole days, so that the first day with ten of them becomes `start`."""
    days = Counter(post["time"][:10] for post in posts)
    shift = start - date.fromisoformat(min(day for day in days if days[day] >= _ONSET_POSTS))
    for post in posts:
        yield post | {"time": f"{datetime.fromisoformat(post['time']) + shift:%Y-%m-%dT%H:%M:%SZ}"}


STREAMS = {
    "crisis_mix": Stream("crisis_mix"),
    "reuters": Stream("reuters"),
    "big_overlap": Stream("crisislex_t6", _big_overlap),
    "same_day": Stream("crisis_mix", _same_day),
    "event2012": Stream("event2012"),
    "event2012_chatter": Stream("event2012_chatter"),
    "google_news": Stream("google_news"),
    "wiki_events_2025": Stream("wiki_events_2025", slot="1w"),
    "gun_incidents": Stream("gun_incidents", slot="1w"),
    "bills_2007": Stream("bills_2007", slot="1w"),
    "timeline17": Stream("timeline17", slot="1w"),
    "allsides_roundups": Stream("allsides_roundups"),
    "nyt_front": Stream("nyt_front", slot="3mo"),
    "slavic_stories": Stream("slavic_stories", slot="1w"),
    "health_tweets": Stream("health_tweets", slot="1w"),
    "wire_2011": Stream("wire_2011"),
    "uk_election_2015_raw": Stream("uk_election_2015_raw", slot="5m", suffix=".json.gz"),
    "airline_sentiment": Stream("airline_sentiment"),
}
