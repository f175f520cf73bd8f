"""One slot's models, laid out as rows of the run's tables."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums, top_columns
from topictide.pipeline.describe.window import Earlier, holders, window_chains
from topictide.records import KEYWORDS, MODEL_VERSION, SENTIMENTS, SlotPosts, SlotResult
from topictide.text.corpus import SlotTerms
from topictide.text.describe.examples import Lines
from topictide.text.describe.groups import describe_chains, describe_strands
from topictide.text.describe.media import most_shared
from topictide.text.describe.vectors import Vectors

if TYPE_CHECKING:  # They load Numba, which reading an edited run does without.
    from topictide.topics.window import WindowFit
    from topictide.tracking import SlotChains
    from topictide.tracking.hindsight import Score

Columns = dict[str, Sequence[Any]]


class _Groups:
    """A slot's chains or strands, numbered from 0 in the order of their ids."""

    def __init__(self, id_of_document: np.ndarray, slot: SlotTerms) -> None:
        ids, numbers = np.unique(np.append(id_of_document, -1), return_inverse=True)
        self.ids, self.of_document = ids[1:], numbers[:-1] - 1
        self.of_post = self.of_document[slot.document_of_post]
        self.posts = np.bincount(self.of_post + 1, minlength=len(ids))[1:]

    def __len__(self) -> int:
        return len(self.ids)

    def distinct(self, value_of_post: np.ndarray) -> list[int]:
        """Count the different values in each group; a negative one is missing."""
        known = (self.of_post >= 0) & (value_of_post >= 0)
        pairs = np.sort(value_of_post[known].astype(np.int64) * len(self) + self.of_post[known])
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        return np.bincount(pairs % max(len(self), 1), minlength=len(self)).tolist()


def slot_rows(
    posts: SlotPosts,
    slot: SlotTerms,
    fit: WindowFit,
    tracked: SlotChains,
    partial: bool,
    earlier: Earlier,
) -> SlotResult:
    """Return all of one slot's rows."""
    chains = _Groups(tracked.chain_of_document, slot)
    strands = _Groups(tracked.strand_of_document, slot)
    vectors, lines = Vectors(slot, tracked.rarity), Lines(posts)
    described, typicality = describe_chains(vectors, lines, chains.of_document)
    authors: dict[str | None, int] = {None: -1, "": -1}
    author_of_post = np.array([authors.setdefault(name, len(authors)) for name in posts.authors])
    preference = typicality[slot.document_of_post]
    preference[[typical[0] for typical in described.typical]] = np.inf

    def counts(level: str, groups: _Groups, events: dict[int, str]) -> Columns:
        return {
            level: groups.ids.tolist(),
            "event": [events[group] for group in groups.ids.tolist()],
            "posts": groups.posts.tolist(),
            "texts": groups.distinct(slot.text_of_post),
            "authors": groups.distinct(author_of_post),
        }

    chain_of_post = tracked.chain_of_document[slot.document_of_post]
    tables: SlotResult = {
        **_topics(fit, window_chains(earlier, chain_of_post, tracked.merges)),
        "slots": {
            "slot_end": [posts.end],
            "posts": [len(posts)],
            "texts": [int(slot.text_of_post.max()) + 1],
            "partial": [partial],
            "model": [MODEL_VERSION],
        },
        "assignments": _assignments(posts, slot, fit, tracked, typicality),
        "timeline": counts("chain", chains, tracked.events)
        | {
            "rank": (np.argsort(np.argsort(-chains.posts, kind="stable")) + 1).tolist(),
            "share": (chains.posts / len(posts)).tolist(),
            "keywords": described.keywords,
            "headline": described.headlines,
            "example_id": [posts.ids[typical[0]] for typical in described.typical],
            "typical_ids": [
                [posts.ids[place] for place in typical] for typical in described.typical
            ],
            "link": most_shared(posts.links, chains.of_post, preference, len(chains)),
            "image": most_shared(posts.images, chains.of_post, preference, len(chains)),
        }
        | _sentiment_shares(slot, chains),
        "terms": {
            "chain": np.repeat(chains.ids, np.diff(described.top_terms.indptr)).tolist(),
            "term": vectors.vocabulary[described.top_terms.indices].tolist(),
            "weight": described.top_terms.data.tolist(),
        },
        "strand_timeline": counts("strand", strands, tracked.strand_events)
        | _strands_in_chains(posts, vectors, lines, strands, chains),
        "merges": _pairs(tracked.merges, "chain", "merged_into"),
        "splits": _pairs(tracked.splits, "chain", "split_from"),
        "boilerplate": _pairs(slot.boilerplate, "segment", "posts"),
    }
    return {
        table: {"slot": [posts.start] * len(next(iter(columns.values())))} | columns
        for table, columns in tables.items()
    }


def _pairs(mapping: dict[Any, int], key: str, value: str) -> Columns:
    return {key: list(mapping), value: list(mapping.values())}


def _strands_in_chains(
    posts: SlotPosts, vectors: Vectors, lines: Lines, strands: _Groups, chains: _Groups
) -> Columns:
    """A strand that is the whole of its chain needs no description but the chain's."""
    members = strands.of_document >= 0
    chain_of_strand = np.zeros(len(strands), int)
    chain_of_strand[strands.of_document[members]] = chains.of_document[members]
    parts = np.flatnonzero(strands.posts < chains.posts[chain_of_strand])
    part_of_strand = np.full(len(strands) + 1, -1)
    part_of_strand[parts] = np.arange(len(parts))
    described = describe_strands(
        vectors, lines, part_of_strand[strands.of_document], chains.of_document
    )

    def per_strand(values: list[Any]) -> list[Any]:
        return list(map([*values, None].__getitem__, part_of_strand[:-1].tolist()))

    return {
        "chain": chains.ids[chain_of_strand].tolist(),
        "keywords": per_strand(described.keywords),
        "headline": per_strand(described.headlines),
        "example_id": per_strand([posts.ids[post] for (post,) in described.typical]),
    }


def _topics(fit: WindowFit, chain_of_post: np.ndarray) -> SlotResult:
    """`chain_of_post` is for the window's posts, or for its last ones."""
    n_topics, topic_of_post = len(fit.window_share), fit.topic_of_post[-len(chain_of_post) :]
    theme_of_post = np.append(fit.theme_of_topic, -1)[topic_of_post]
    keywords, counts = _keywords(fit.top_terms, fit.terms)
    theme_terms = group_sums(fit.top_terms, fit.theme_of_topic, fit.n_themes)
    return {
        "linkages": {"linkage": [fit.linkage.astype("<f8").tobytes()]},
        "topics": {
            "topic": range(n_topics),
            "theme": fit.theme_of_topic.tolist(),
            "chain": holders(topic_of_post, n_topics, chain_of_post),
            "rank": range(1, n_topics + 1),
            "window_share": fit.window_share.tolist(),
            "keywords": keywords,
            "counts": counts,
        }
        | _sentiment(fit.sentiment_of_topic),
        "themes": {
            "theme": range(fit.n_themes),
            "chain": holders(theme_of_post, fit.n_themes, chain_of_post),
            "keywords": _keywords(theme_terms, fit.terms)[0],
        },
    }


def bic_rows(curve: list[Score]) -> SlotResult:
    from topictide.tracking.hindsight import Score

    best = min(curve, key=lambda score: score.bic, default=None)
    columns: Columns = {name: [getattr(score, name) for score in curve] for name in Score._fields}
    return {"bic": columns | {"chosen": [score is best for score in curve]}}


def _assignments(
    posts: SlotPosts, slot: SlotTerms, fit: WindowFit, tracked: SlotChains, typicality: np.ndarray
) -> Columns:
    def per_post(values: np.ndarray, known: np.ndarray) -> list[Any]:
        values = values.astype(object)
        values[~known] = None
        return values[slot.document_of_post].tolist()

    chains, strands = tracked.chain_of_document, tracked.strand_of_document
    statuses = np.array(["empty", "unassigned", "assigned"], object)
    status = statuses[(slot.corpus.lengths > 0).astype(int) + (chains >= 0)]
    columns: Columns = {
        "post": posts.keys,
        "status": status[slot.document_of_post].tolist(),
        "topic": per_post(fit.topic_of_document, fit.topic_of_document >= 0),
        "theme": per_post(fit.theme_of_document, fit.topic_of_document >= 0),
        "chain": per_post(chains, chains >= 0),
        "strand": per_post(strands, strands >= 0),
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


def _sentiment_shares(slot: SlotTerms, chains: _Groups) -> Columns:
    if slot.sentiment is None:
        return {}
    sentiment = slot.sentiment[slot.document_of_post]
    return {
        name: (np.bincount(chains.of_post + 1, sentiment == number)[1:] / chains.posts).tolist()
        for number, name in enumerate(SENTIMENTS)
    }


def _keywords(counts: sparse.csr_array, terms: list[str]) -> tuple[list[Any], list[Any]]:
    top = top_columns(counts, KEYWORDS)
    words, values = [terms[term] for term in top.indices.tolist()], top.data.tolist()
    rows = [slice(*edges) for edges in pairwise(top.indptr.tolist())]
    return [words[row] for row in rows], [values[row] for row in rows]
