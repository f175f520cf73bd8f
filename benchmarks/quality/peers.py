"""Group a stream with another tool: `python peers.py PEER POSTS.json`.

It imports nothing of ours, so that it can run in an environment of its own. POSTS has the `slots`
and `texts`, in time order. For each setting of the peer's sweep it prints a line of JSON, with each
post's group and the CPU time that this setting would have taken alone.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
# With its defaults, BERTopic raises on fewer posts than a cluster needs.
FEWEST_POSTS = 11

# Each does what its settings share, and then yields their names and a function that fits them.
Sweep = Iterator[tuple[str, Callable[[], Any]]]


def bertopic(texts: list[str], _: list[str]) -> Sweep:
    from bertopic import BERTopic
    from bertopic.dimensionality import BaseDimensionalityReduction

    points = _reduced(_embedded(texts)[1])

    def fit(size: int, reduces_outliers: bool) -> Any:
        model = BERTopic(min_topic_size=size, umap_model=BaseDimensionalityReduction())
        topics = model.fit(texts, points).topics_
        if reduces_outliers and min(topics) < 0:
            return model.reduce_outliers(texts, topics, strategy="c-tf-idf")
        return topics

    for size in (5, 10, 30):
        yield f"min_topic_size {size}", partial(fit, size, False)
        yield f"min_topic_size {size}, outliers reduced", partial(fit, size, True)


def bertopic_stream(texts: list[str], slots: list[str]) -> Sweep:
    """Fit a model a slot. `merge_models` joins each to the earlier ones only."""
    import numpy as np
    from bertopic import BERTopic

    def fit() -> Any:
        embeddings, posts_of_slot = _embedded(texts)[1], defaultdict(list)
        for post, slot in enumerate(slots):
            posts_of_slot[slot].append(post)
        models, modelled = [], []
        np.random.seed(0)  # UMAP draws from the global generator
        for posts in posts_of_slot.values():
            if len(posts) >= FEWEST_POSTS:
                model = BERTopic().fit([texts[post] for post in posts], embeddings[posts])
                if max(model.topics_) >= 0:
                    models.append(model)
                    modelled += posts
        topics = np.full(len(texts), -1)
        topics[modelled] = BERTopic.merge_models(models).topics_
        return topics

    yield "defaults", fit


def turftopic(texts: list[str], _: list[str]) -> Sweep:
    """Its clustering model at its defaults, t-SNE and HDBSCAN, but for the smallest cluster."""
    from sklearn.cluster import HDBSCAN
    from sklearn.preprocessing import FunctionTransformer
    from turftopic import ClusteringTopicModel

    encoder, embeddings = _embedded(texts)
    default = ClusteringTopicModel(encoder, random_state=0)
    points = default.dimensionality_reduction.fit_transform(embeddings)

    def fit(size: int) -> Any:
        model = ClusteringTopicModel(
            encoder,
            dimensionality_reduction=FunctionTransformer(lambda _: points),
            clustering=HDBSCAN(min_cluster_size=size, min_samples=min(size, 10)),
        )
        return model.fit(texts, embeddings=embeddings).labels_

    for size in (5, 10, 25):
        yield f"min_cluster_size {size}", partial(fit, size)


def textclust(texts: list[str], _: list[str]) -> Sweep:
    """River's, which is live: a post's group is its micro-cluster when it arrives."""
    from river import cluster, feature_extraction
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = feature_extraction.BagOfWords(stop_words=set(ENGLISH_STOP_WORDS))

    def fit(options: dict[str, Any]) -> Any:
        model, groups = cluster.TextClust(real_time_fading=False, **options), []
        for bag in map(words.transform_one, texts):
            model.learn_one(bag)
            group = model.predict_one(bag) if bag else None
            groups.append(-1 if group is None else group)
        return groups

    for radius in (0.7, 0.9):
        yield f"radius {radius}", partial(fit, {"radius": radius})
    yield "automatic radius", partial(fit, {"auto_r": True})


def _embedded(texts: list[str]) -> tuple[Any, Any]:
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(EMBEDDER, device="cpu")
    return encoder, encoder.encode(texts)


def _reduced(embeddings: Any) -> Any:
    """As BERTopic does by default. It is done here so that all the settings can share it."""
    from umap import UMAP

    reducer = UMAP(15, 5, metric="cosine", min_dist=0.0, random_state=0)
    return reducer.fit_transform(embeddings)


# The module that each needs, and its sweep.
PEERS = {
    "bertopic": ("bertopic", bertopic),
    "bertopic-stream": ("bertopic", bertopic_stream),
    "turftopic": ("turftopic", turftopic),
    "textclust": ("river", textclust),
}


def main(peer: str, file: str) -> None:
    posts, results = json.loads(Path(file).read_bytes()), sys.stdout
    with redirect_stdout(sys.stderr):
        sweep = list(PEERS[peer][1](posts["texts"], posts["slots"]))
        shared = process_time()
        for setting, fit in sweep:
            began = process_time()
            groups = [int(group) if group >= 0 else None for group in fit()]
            seconds = shared + process_time() - began
            print(json.dumps([setting, groups, seconds]), file=results)


if __name__ == "__main__":
    main(*sys.argv[1:])
