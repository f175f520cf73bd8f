"""Find the stories that are about some words."""

from collections import Counter
from sqlite3 import Connection

import polars as pl

from topictide import text
from topictide.cli.pages.archive import Archive
from topictide.store import tables


def find(connection: Connection, archive: Archive, query: str) -> list[int]:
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
    return [chain for chain, _ in found.most_common()]


def _by_story(archive: Archive, weights: dict[int, float]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for chain, weight in weights.items():
        totals.update({archive.survivor(chain): weight})
    return totals
