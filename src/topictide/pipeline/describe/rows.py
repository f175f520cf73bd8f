"""One slot's models, laid out as rows of the run's tables."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums, top_columns
from topictide.pipeline.describe.groups import describe_stories
from topictide.pipeline.describe.media import most_shared
from topictide.records import KEYWORDS, MODEL_VERSION, SENTIMENTS, SlotPosts, SlotResult
from topictide.text.corpus import SlotTerms
from topictide.topics.window import WindowFit
from topictide.tracking import SlotChains
from topictide.tracking.hindsight import Score

Columns = dict[str, Sequence[Any]]


def _topics(posts: SlotPosts, fit: WindowFit) -> SlotResult:
    n_topics = len(fit.window_share)
    keywords, counts = _keywords(fit.top_terms, fit.terms)
    return {
        "linkages": {"slot": [posts.start], "linkage": [fit.linkage.astype("<f8").tobytes()]},
        "topics": {
            "slot": [posts.start] * n_topics,
            "topic": range(n_topics),
            "theme": fit.theme_of_topic.tolist(),
            "rank": range(1, n_topics + 1),
            "window_share": fit.window_share.tolist(),
            "keywords": keywords,
            "counts": counts,
        }
        | _sentiment(fit.sentiment_of_topic),
    }


def slot_rows(
    posts: SlotPosts, slot: SlotTerms, fit: WindowFit, tracked: SlotChains, partial: bool
) -> SlotResult:
    """Return all of one slot's rows."""
    chains, story_of_document = np.unique(
        np.append(tracked.chain_of_document, -1), return_inverse=True
    )
    chains, story_of_document = chains[1:].tolist(), story_of_document[:-1] - 1
    stories, typicality = describe_stories(posts, slot, story_of_document, tracked.rarity)
    story_of_post = story_of_document[slot.document_of_post]
    sizes = np.bincount(story_of_post + 1, minlength=len(chains) + 1)[1:]
    authors: dict[str | None, int] = {None: -1, "": -1}
    author_of_post = np.array([authors.setdefault(name, len(authors)) for name in posts.authors])
    preference = typicality[slot.document_of_post]
    preference[[story.typical[0] for story in stories]] = np.inf
    return _topics(posts, fit) | {
        "slots": {
            "slot": [posts.start],
            "slot_end": [posts.end],
            "posts": [len(posts)],
            "texts": [int(slot.text_of_post.max()) + 1],
            "partial": [partial],
            "model": [MODEL_VERSION],
        },
        "assignments": _assignments(posts, slot, fit, tracked.chain_of_document, typicality),
        "themes": _themes(posts, slot, fit, story_of_document, chains),
        "timeline": {
            "slot": [posts.start] * len(chains),
            "chain": chains,
            "event": [tracked.events[chain] for chain in chains],
            "rank": (np.argsort(np.argsort(-sizes, kind="stable")) + 1).tolist(),
            "posts": sizes.tolist(),
            "texts": _distinct(story_of_post, slot.text_of_post, len(chains)),
            "authors": _distinct(story_of_post, author_of_post, len(chains)),
            "share": (sizes / len(posts)).tolist(),
            "keywords": [story.terms[:KEYWORDS] for story in stories],
            "headline": [story.headline for story in stories],
            "example_id": [posts.ids[story.typical[0]] for story in stories],
            "typical_ids": [[posts.ids[place] for place in story.typical] for story in stories],
            "link": most_shared(posts.links, story_of_post, preference, len(chains)),
            "image": most_shared(posts.images, story_of_post, preference, len(chains)),
        }
        | _sentiment_shares(slot, story_of_post, sizes),
        "terms": {
            "slot": [posts.start] * sum(len(story.terms) for story in stories),
            "chain": np.repeat(chains, [len(story.terms) for story in stories]).tolist(),
            "term": [term for story in stories for term in story.terms],
            "weight": [weight for story in stories for weight in story.weights],
        },
        "merges": {
            "slot": [posts.start] * len(tracked.merges),
            "chain": list(tracked.merges),
            "merged_into": list(tracked.merges.values()),
        },
    }


def bic_rows(curve: list[Score]) -> SlotResult:
    best = min(curve, key=lambda score: score.bic, default=None)
    columns: Columns = {name: [getattr(score, name) for score in curve] for name in Score._fields}
    return {"bic": columns | {"chosen": [score is best for score in curve]}}


def _assignments(
    posts: SlotPosts, slot: SlotTerms, fit: WindowFit, chains: np.ndarray, typicality: np.ndarray
) -> Columns:
    def per_post(values: np.ndarray, known: np.ndarray) -> list[Any]:
        values = values.astype(object)
        values[~known] = None
        return values[slot.document_of_post].tolist()

    statuses = np.array(["empty", "unassigned", "assigned"], object)
    status = statuses[(slot.corpus.lengths > 0).astype(int) + (chains >= 0)]
    columns: Columns = {
        "post": posts.keys,
        "slot": [posts.start] * len(posts),
        "status": status[slot.document_of_post].tolist(),
        "topic": per_post(fit.topic_of_document, fit.topic_of_document >= 0),
        "theme": per_post(fit.theme_of_document, fit.topic_of_document >= 0),
        "chain": per_post(chains, chains >= 0),
        "score": per_post(typicality.round(4), chains >= 0),
    }
    if slot.sentiment is not None:
        columns |= _sentiment(slot.sentiment[slot.document_of_post])
    if (tags := fit.predicted_tags) is not None:
        names = [tags.vocabulary[tag] for tag in tags.tokens.tolist()]
        lists = [names[start:end] for start, end in pairwise(tags.offsets.tolist())]
        columns["predicted_tags"] = [lists[at] for at in slot.document_of_post.tolist()]
    return columns


def _sentiment(numbers: np.ndarray | None) -> Columns:
    return {} if numbers is None else {"sentiment": np.array(SENTIMENTS, object)[numbers].tolist()}


def _sentiment_shares(slot: SlotTerms, story_of_post: np.ndarray, sizes: np.ndarray) -> Columns:
    if slot.sentiment is None:
        return {}
    sentiment = slot.sentiment[slot.document_of_post]
    return {
        name: (np.bincount(story_of_post + 1, sentiment == number)[1:] / sizes).tolist()
        for number, name in enumerate(SENTIMENTS)
    }


def _themes(
    posts: SlotPosts, slot: SlotTerms, fit: WindowFit, stories: np.ndarray, chains: list[int]
) -> Columns:
    """A theme's chain is the one with most of its posts in this slot, if that beats no chain."""
    themes = fit.theme_of_document
    known = themes >= 0
    votes = sparse.csr_array(
        (slot.copies[known], (themes[known], stories[known] + 1)), (fit.n_themes, len(chains) + 1)
    )
    winners = votes.argmax(axis=1).tolist() if fit.n_themes else []
    terms = group_sums(fit.top_terms, fit.theme_of_topic, fit.n_themes)
    return {
        "slot": [posts.start] * fit.n_themes,
        "theme": range(fit.n_themes),
        "chain": [chains[winner - 1] if winner else None for winner in winners],
        "keywords": _keywords(terms, fit.terms)[0],
    }


def _keywords(counts: sparse.csr_array, terms: list[str]) -> tuple[list[Any], list[Any]]:
    top = top_columns(counts, KEYWORDS)
    words, values = [terms[term] for term in top.indices.tolist()], top.data.tolist()
    rows = [slice(*edges) for edges in pairwise(top.indptr.tolist())]
    return [words[row] for row in rows], [values[row] for row in rows]


def _distinct(stories: np.ndarray, values: np.ndarray, n_stories: int) -> list[int]:
    """Count the different values in each story; a negative one is missing."""
    known = (stories >= 0) & (values >= 0)
    pairs = np.unique(values[known].astype(np.int64) * n_stories + stories[known])
    return np.bincount(pairs % max(n_stories, 1), minlength=n_stories).tolist()
