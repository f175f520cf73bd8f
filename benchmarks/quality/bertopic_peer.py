"""Group a stream with BERTopic: `python bertopic_peer.py STREAM.jsonl.gz FOLDER`.

It imports nothing of ours, so that it can run in an environment of its own. For each mode it
writes `MODE.csv` into FOLDER and prints the cost as a line of JSON. The posts are embedded once
and each mode goes on in a fork, so each is charged what a process of its own would have cost.
"""

import csv
import gzip
import json
import os
import resource
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
# With its defaults, BERTopic raises on fewer posts than a cluster needs.
FEWEST_POSTS = 11


def fit_global(texts: list[str], embeddings: np.ndarray, _: list[str]) -> np.ndarray:
    return np.array(BERTopic().fit(texts, embeddings).topics_)


def fit_stream(texts: list[str], embeddings: np.ndarray, days: list[str]) -> np.ndarray:
    """Fit a model a day. `merge_models` joins each to the earlier ones only."""
    posts_of_day = defaultdict(list)
    for post, day in enumerate(days):
        posts_of_day[day].append(post)
    models, modelled = [], []
    for _, posts in sorted(posts_of_day.items()):
        if len(posts) >= FEWEST_POSTS:
            model = BERTopic().fit([texts[post] for post in posts], embeddings[posts])
            if max(model.topics_) >= 0:
                models.append(model)
                modelled += posts
    topics = np.full(len(texts), -1)
    topics[modelled] = BERTopic.merge_models(models).topics_
    return topics


def main(stream: Path, folder: Path) -> None:
    with gzip.open(stream, "rt", encoding="utf-8") as lines:
        posts = [json.loads(line) for line in lines]
    texts = [" ".join(filter(None, [post.get("title"), post["text"]])) for post in posts]
    ids, days = [post["id"] for post in posts], [post["time"][:10] for post in posts]
    embeddings = SentenceTransformer(EMBEDDER, device="cpu").encode(texts)
    shared = resource.getrusage(resource.RUSAGE_SELF)
    for mode, fit in {"stream": fit_stream, "global": fit_global}.items():
        if not (child := os.fork()):
            np.random.seed(0)  # UMAP draws from the global generator
            topics = [topic if topic >= 0 else "" for topic in fit(texts, embeddings, days)]
            with (folder / f"{mode}.csv").open("w", encoding="utf-8", newline="") as table:
                rows = zip(ids, days, [""] * len(ids), texts, topics, strict=True)
                csv.writer(table).writerows([("id", "slot", "title", "text", "chain"), *rows])
            os._exit(0)
        _, status, own = os.wait4(child, 0)
        if status:
            sys.exit(f"BERTopic's {mode} mode failed.")
        seconds = sum(usage.ru_utime + usage.ru_stime for usage in (shared, own))
        peak = max(shared.ru_maxrss, own.ru_maxrss)
        print(json.dumps({"mode": mode, "seconds": seconds, "maxrss": peak}), flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
