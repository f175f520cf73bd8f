"""Keywords, headlines and typical posts for rows whose posts are no longer the model's."""

import dataclasses
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from topictide.pipeline.describe.examples import Lines
from topictide.pipeline.describe.groups import describe_chains
from topictide.pipeline.describe.media import most_shared
from topictide.pipeline.describe.vectors import Vectors
from topictide.store.meta import to_json
from topictide.store.session import Session
from topictide.store.untold import Untold
from topictide.text.standalone import standalone_terms

# A word's weight is how far its Zipf value lies below the first, and is greatest from the second.
_COMMONEST, _RAREST = 7.5, 3.0


class Retold(NamedTuple):
    """Rows for the store: their values, then the slot (for a score, the post) and the group."""

    words: list[tuple[Any, ...]]
    terms: list[tuple[Any, ...]]
    scores: list[tuple[Any, ...]]


def retell(session: Session, untold: Untold) -> Retold:
    """All slots are done at once, which is quick."""
    rows, posts = untold
    places = {row: place for place, row in enumerate(dict.fromkeys(rows))}
    group_of_post = np.array([places[row] for row in rows])
    segments = session.tables.read("boilerplate")["segment"].to_list()
    slot = standalone_terms(posts.full_texts, session.settings.stopwords, segments)
    # One text can be in several rows, and is then a document in each.
    pairs, document_of_post = np.unique(
        group_of_post * len(slot.corpus) + slot.document_of_post, return_inverse=True
    )
    groups, documents = np.divmod(pairs, len(slot.corpus))
    slot = dataclasses.replace(
        slot, corpus=slot.corpus.select(documents), document_of_post=document_of_post
    )
    # Rarity in the language, since that in the stream as it was in each slot is not stored.
    zipf = slot.features.zipf[slot.features.stem_of_term].astype(float)
    vectors = Vectors(slot, _COMMONEST - zipf.clip(_RAREST, _COMMONEST - 0.5))
    told, typicality = describe_chains(vectors, Lines(posts), groups, on_one_page=False)
    scores = typicality[document_of_post]
    typical = [[posts.ids[post] for post in own] for own in told.typical]
    media = (
        most_shared(c, group_of_post, scores, len(places)) for c in (posts.links, posts.images)
    )
    examples, keywords = [ids[0] for ids in typical], map(to_json, told.keywords)
    columns = keywords, told.headlines, examples, map(to_json, typical), *media
    terms, weights = vectors.vocabulary[told.top_terms.indices], told.top_terms.data.tolist()
    return Retold(
        [(*words, *row) for words, row in zip(zip(*columns, strict=True), places, strict=True)],
        [
            (terms[entry], weights[entry], *row)
            for row, edges in zip(places, pairwise(told.top_terms.indptr), strict=True)
            for entry in range(*edges)
        ],
        list(zip(scores.round(4).tolist(), posts.keys, (part for _, part in rows), strict=True)),
    )
