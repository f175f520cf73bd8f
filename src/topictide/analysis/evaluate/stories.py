"""Figures of the largest stories: whether they would be found again, cohere, and have sources."""

import zlib
from collections import Counter

import numpy as np
import polars as pl
from scipy import sparse

from topictide.analysis.evaluate import topics
from topictide.analysis.evaluate.figures import Figure, Row, missing
from topictide.analysis.evaluate.seeds import NO_MODEL, can_model, other_seed, trial
from topictide.queries import ranking
from topictide.queries.stories import Stories
from topictide.records import KEYWORDS, Post
from topictide.store.posts import BEGINNING, END
from topictide.text.standalone import standalone_terms, stem_matrix
from topictide.view import naming
from topictide.wording import counted

NAMES = ("story_stability", "story_coherence", "story_source_share")
_LEFT_OUT_ONE_IN = 10


def story_rows(stories: Stories, count: int) -> list[Row]:
    ids = ranking.by_size(stories)[:count]
    if not ids:
        return []
    members = {story: stories.keys_of(story) for story in ids}
    columns = _stability(stories, members), _coherence(stories, ids), _sources(stories, members)
    return [
        Row(name, figure, story=story)
        for story, *figures in zip(ids, *columns, strict=True)
        for name, figure in zip(NAMES, figures, strict=True)
    ]


def _stability(stories: Stories, members: dict[int, list[int]]) -> list[Figure]:
    """The seed alone moves little but the topics, so some texts are also left out."""
    session, seed = stories.session, other_seed(stories.settings)
    if not can_model(stories.settings):
        return [missing(NO_MODEL)] * len(members)

    def is_kept(post: Post) -> bool:
        return zlib.crc32(post.full_text.encode(), seed & 0xFFFF) % _LEFT_OUT_ONE_IN > 0

    if not any(map(is_kept, session.posts.between(BEGINNING, END))):
        return [missing("too few texts to leave some out")] * len(members)
    with trial(session, seed, is_kept) as other:
        leaders = other.edits.leaders()
        chains = other.texts.groups("part")
        found = {post: leaders.get(chain, chain) for post, chain in chains if chain}
        kept = {id: session.texts.same_posts(other.texts, keys) for id, keys in members.items()}
    sizes, figures = Counter(found.values()), []
    for story, keys in kept.items():
        shared = Counter(found[key] for key in keys.values() if key in found)
        overlaps = (2 * posts / (len(keys) + sizes[id]) for id, posts in shared.items())
        note = f"against seed {seed}, on the whole run less a tenth of its texts"
        figure = Figure(max(overlaps, default=0.0), note)
        if story in stories.defined or not keys:
            figure = missing("it is defined, not found" if keys else "all its texts were left out")
        figures.append(figure)
    return figures


def _coherence(stories: Stories, ids: list[int]) -> list[Figure]:
    keywords = naming.story_keywords(stories, ids).filter(
        pl.int_range(pl.len()).over("story") < KEYWORDS
    )
    wanted = {stem: place for place, stem in enumerate(keywords["stem"].unique().sort())}
    pieces = []
    for _, texts in stories.session.texts.after(0):
        found, stems = stem_matrix(standalone_terms(list(dict.fromkeys(texts))))
        # All other stems share a last column, so that every text with a word counts.
        columns = np.array([wanted.get(stem, len(wanted)) for stem in stems], int)
        entries = found.data, columns[found.indices], found.indptr
        piece = sparse.csr_array(entries, (found.shape[0], len(wanted) + 1))
        piece.sum_duplicates()
        pieces.append(piece)
    documents, figures = sparse.vstack(pieces, "csr"), []
    for story in ids:
        own = [wanted[stem] for stem in keywords.filter(story=story)["stem"]]
        row = sparse.csr_array((np.ones(len(own)), own, [0, len(own)]), (1, len(wanted) + 1))
        figure = topics.npmi(row, documents)._replace(note=f"of {counted(len(own), 'keyword')}")
        figures.append(figure if len(own) > 1 else missing("it has under two keywords"))
    return figures


def _sources(stories: Stories, members: dict[int, list[int]]) -> list[Figure]:
    figures = []
    for keys in members.values():
        author, posts = stories.session.texts.main_author(keys)
        figure = Figure(posts / len(keys), f"from {author}")
        figures.append(figure if posts else missing("its posts have no author"))
    return figures
