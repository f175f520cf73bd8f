"""Build a dense stream by re-timing the tweet corpora, and run it."""

import gzip
import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np

from benchmarks.metered import Cost
from benchmarks.quality.systems import time_topictide
from topictide import text

CORPORA = ("crisis_mix", "crisislex_t6", "health_tweets", "snow2014_head", "airline_sentiment")
SLOT = timedelta(minutes=15)
POSTS_PER_SLOT = 10_417  # a million in 96 slots
TOPICS, SWEEPS = 1000, 100
REPEATED = 0.45  # of a real stream's posts repeat another's text
_START = datetime(2014, 2, 25, tzinfo=UTC)


def distinct_texts(folder: Path) -> list[str]:
    """Return the corpora side by side, each in its own order, with no sequence of terms twice."""
    texts, places = [], []
    for name in CORPORA:
        with gzip.open(folder / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
            posts = sorted(map(json.loads, lines), key=lambda post: post["time"])
        texts += [post["text"] for post in posts]
        places.append(np.linspace(0, 1, len(posts)))
    firsts = np.unique(text.count_terms(texts).document_of_post, return_index=True)[1]
    return [texts[i] for i in firsts[np.argsort(np.concatenate(places)[firsts], kind="stable")]]


def slots(texts: list[str], n_slots: int, posts_per_slot: int) -> Iterator[list[str]]:
    """Each slot takes the next texts, from the start again when they run out, and repeats some."""
    fresh = round(posts_per_slot * (1 - REPEATED))
    popularity = 1 / np.arange(10, fresh + 10)
    rng = np.random.default_rng(0)
    for slot in range(n_slots):
        new = (slot * fresh + np.arange(fresh)) % len(texts)
        repeats = rng.choice(
            rng.permutation(new), posts_per_slot - fresh, p=popularity / popularity.sum()
        )
        yield [texts[i] for i in rng.permutation(np.concatenate([new, repeats]))]


def write(path: Path, stream: Iterator[list[str]]) -> Path:
    number = 10**17
    with path.open("w", encoding="utf-8") as file:
        for slot, texts in enumerate(stream):
            for place, post in enumerate(texts):
                time = _START + SLOT * (slot + place / len(texts))
                number += 1
                record = {"id": str(number), "time": time.isoformat("T", "seconds"), "text": post}
                print(json.dumps(record | {"author": f"a{number % 50_021}"}), file=file)
    return path


def run(stream: Path, workers: int) -> Cost:
    out = stream.with_suffix(".tide")
    out.unlink(missing_ok=True)
    options = ["--slot", "15m", "--topics", str(TOPICS), "--iterations", str(SWEEPS)]
    return time_topictide(stream, out, [*options, "--workers", str(workers)])
