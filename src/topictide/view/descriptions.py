"""Keywords, headlines and typical posts for rows whose posts are no longer the model's."""

import dataclasses
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums
from topictide.store.meta import to_json
from topictide.store.session import Session
from topictide.store.undescribed import Undescribed
from topictide.text.corpus import SlotTerms
from topictide.text.describe.examples import Lines
from topictide.text.describe.groups import describe_chains
from topictide.text.describe.media import most_shared
from topictide.text.describe.vectors import Vectors
from topictide.text.standalone import standalone_terms

# A word's weight is how far its Zipf value lies below the first, and is greatest from the second.
_COMMONEST, _RAREST = 7.5, 3.0
_FEW = 10  # posts, whose rates say little


class Described(NamedTuple):
    """Rows for the store: their values, then the slot (for a score, the post) and the group."""

    words: list[tuple[Any, ...]]
    terms: list[tuple[Any, ...]]
    scores: list[tuple[Any, ...]]


def describe_again(
    session: Session, undescribed: Undescribed, *, in_contrast: bool = False
) -> Described:
    """All slots are done at once, which is quick. `in_contrast`, a word that all have is none."""
    segments = session.tables.read("boilerplate")["segment"].to_list()
    return described(undescribed, session.settings.stopwords, segments, in_contrast)


def described(
    undescribed: Undescribed,
    stopwords: Sequence[str],
    boilerplate: list[str],
    in_contrast: bool = False,
) -> Described:
    rows, posts = undescribed
    places = {row: place for place, row in enumerate(dict.fromkeys(rows))}
    group_of_post = np.array([places[row] for row in rows])
    slot = standalone_terms(posts.full_texts, stopwords, boilerplate)
    # One text can be in several rows, and is then a document in each. Each row numbers its own,
    # so that ties fall alike whichever rows are described with it.
    firsts, document_of_post = _numbered(group_of_post, slot.document_of_post)
    groups, corpus = group_of_post[firsts], slot.corpus.select(slot.document_of_post[firsts])
    text_of_post = _numbered(group_of_post, slot.text_of_post)[1]
    slot = dataclasses.replace(
        slot, corpus=corpus, document_of_post=document_of_post, text_of_post=text_of_post
    )
    # Rarity in the language, since that in the stream as it was in each slot is not stored.
    zipf = slot.features.zipf[slot.features.stem_of_term].astype(float)
    rarity = _COMMONEST - zipf.clip(_RAREST, _COMMONEST - 0.5)
    vectors = Vectors(slot, rarity * _exclusive(slot, groups) if in_contrast else rarity)
    told, typicality = describe_chains(vectors, Lines(posts), groups, on_one_page=False)
    scores = typicality[document_of_post]
    typical = [[posts.ids[post] for post in own] for own in told.typical]
    media = (
        most_shared(c, group_of_post, scores, len(places)) for c in (posts.links, posts.images)
    )
    examples, keywords = [ids[0] for ids in typical], map(to_json, told.keywords)
    columns = keywords, told.headlines, examples, map(to_json, typical), *media
    terms, weights = (
        vectors.vocabulary[told.top_terms.indices],
        told.top_terms.data.tolist(),
    )
    return Described(
        [(*words, *row) for words, row in zip(zip(*columns, strict=True), places, strict=True)],
        [
            (terms[entry], weights[entry], *row)
            for row, edges in zip(places, pairwise(told.top_terms.indptr), strict=True)
            for entry in range(*edges)
        ],
        list(zip(scores.round(4).tolist(), posts.keys, (part for _, part in rows), strict=True)),
    )


def _exclusive(slot: SlotTerms, groups: np.ndarray) -> np.ndarray:
    """Say for each term how few of the groups its stem's uses are spread over."""
    stems = sparse.csr_array(slot.corpus.counts() @ slot.features.of_terms).sign().astype(float)
    sizes = np.bincount(groups)
    rates = group_sums(stems, groups, len(sizes)) / (sizes[:, None] + _FEW)
    spread = rates.sum(axis=0) ** 2 / np.maximum(rates.power(2).sum(axis=0), 1e-12)
    return np.log((len(sizes) + 1) / spread.clip(1)).round(6)[slot.features.stem_of_term]


def _numbered(groups: np.ndarray, items: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct pairs as they first appear. Return those places, and every number."""
    _, firsts, pairs = np.unique(
        groups * len(items) + items, return_index=True, return_inverse=True
    )
    return np.unique(firsts[pairs], return_inverse=True)
