"""Find the stories that are about some words."""

from collections import Counter
from sqlite3 import Connection

import polars as pl

from topictide import text
from topictide.results.stories import Archive
from topictide.store import tables

# A story that passes neither test mentions the word only in passing.
_NEAR_THE_BEST = 0.1
_PART_OF_THE_STORY = 0.01


def find(connection: Connection, archive: Archive, query: str) -> list[int]:
    """Return the stories whose given name has all the words, then those that are about them."""
    wanted = _name_words(query)
    named = [
        archive.survivor(chain)
        for chain, name in archive.names.items()
        if wanted and wanted <= _name_words(name) and chain in archive.chains
    ]
    named.sort(key=archive.posts_in, reverse=True)
    return list(dict.fromkeys(named + _about(connection, archive, query)))


def _name_words(name: str) -> set[str]:
    """Unlike terms, these include numbers, as in "Budget 2024"."""
    return set(text.stems(pl.Series([name.lower()]).str.extract_all(r"\w+")[0]))


def _about(connection: Connection, archive: Archive, query: str) -> list[int]:
    """Return the stories that have all the words among their top terms, best first.

    If there is none, return those whose posts contain the query as it was typed.
    """
    vocabulary = pl.Series(tables.vocabulary(connection), dtype=pl.String)
    words = pl.Series(text.terms_of(query), dtype=pl.String)
    stems = text.stems(vocabulary)
    matches = []
    for stem in text.stems(words):
        forms = vocabulary.filter(stems == stem).to_list()
        matches.append(_by_story(archive, tables.posts_per_term(connection, forms)))
    found = matches[0] if matches else Counter()
    for match in matches[1:]:
        found &= match
    if not found and query.strip():
        found = _by_story(archive, tables.posts_containing(connection, query.strip()))
    best = max(found.values(), default=0)
    return [
        chain
        for chain, weight in found.most_common()
        if weight >= min(_NEAR_THE_BEST * best, _PART_OF_THE_STORY * archive.posts_in(chain))
    ]


def _by_story(archive: Archive, weights: dict[int, float]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for chain, weight in weights.items():
        totals.update({archive.survivor(chain): weight})
    return totals
