"""Find the stories that are about some words."""

from collections import Counter

import polars as pl

from topictide import text
from topictide.results.stories import Stories

# A story that passes neither test mentions the word only in passing.
_NEAR_THE_BEST = 0.1
_PART_OF_THE_STORY = 0.01


def find(stories: Stories, query: str) -> list[int]:
    """Return the stories whose given name has all the words, then those that are about them."""
    wanted = _name_words(query)
    named = [
        stories.story_of(chain)
        for chain, name in stories.names.items()
        if wanted and wanted <= _name_words(name) and stories.story_of(chain) in stories
    ]
    named.sort(key=stories.posts_in, reverse=True)
    return list(dict.fromkeys(named + _about(stories, query)))


def _name_words(name: str) -> set[str]:
    """Unlike terms, these include numbers, as in "Budget 2024"."""
    return set(text.stems(pl.Series([name.lower()]).str.extract_all(r"\w+")[0]))


def _about(stories: Stories, query: str) -> list[int]:
    """Return the stories that have all the words among their top terms, best first.

    If there is none, return those whose posts contain the query as it was typed.
    """
    vocabulary = pl.Series(stories.session.tables.vocabulary(), dtype=pl.String)
    words = pl.Series(text.terms_of(query), dtype=pl.String)
    stems = text.stems(vocabulary)
    matches = []
    for stem in text.stems(words):
        forms = vocabulary.filter(stems == stem).to_list()
        matches.append(_by_story(stories, stories.session.tables.posts_per_term(forms)))
    found = matches[0] if matches else Counter()
    for match in matches[1:]:
        found &= match
    if not found and query.strip():
        found = _by_story(stories, stories.session.tables.posts_containing(query.strip()))
    best = max(found.values(), default=0)
    return [
        chain
        for chain, weight in found.most_common()
        if weight >= min(_NEAR_THE_BEST * best, _PART_OF_THE_STORY * stories.posts_in(chain))
    ]


def _by_story(stories: Stories, weights: dict[int, float]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for chain, weight in weights.items():
        totals.update({stories.story_of(chain): weight})
    return totals
