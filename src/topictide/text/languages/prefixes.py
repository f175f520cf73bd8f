"""Arabic and Hebrew write the article, "and" and short prepositions as part of the next word."""

import numpy as np
import polars as pl

from topictide.text.languages.word_lists import WordList

# The longest come first.
_ARTICLES = {
    "Arabic": ["وبال", "وكال", "فبال", "وال", "فال", "بال", "كال", "ولل", "فلل", "لل", "ال"],
    "Hebrew": ["וכשה", "כשה", "ומה", "שמה", "מה", "וה", "שה", "ה"],
}
_PARTICLES = {
    "Arabic": ["وب", "ول", "و", "ب", "ل", "ف", "ك"],
    "Hebrew": ["וב", "ול", "ומ", "שב", "של", "כש", "ו", "ב", "ל", "מ", "ש", "כ"],
}
_DEFINITE = 10  # times as common as the bare word, at most, is a word with the article
_SHORTEST_ROOT = 3


def without_prefixes(plain: pl.Series, words: WordList) -> pl.Series:
    """A root may start with the same letters, so what is left must be a likelier word."""
    if not (articles := _ARTICLES.get(words.script)):
        return plain
    rows, sizes, found = words.rows(plain), plain.str.len_chars(), plain.clone()
    uses, is_open = words.uses(rows), (rows < 0) | (words.language[rows] == 0)
    for prefix in [*articles, *_PARTICLES[words.script]]:
        fits = plain.str.starts_with(prefix) & (sizes >= len(prefix) + _SHORTEST_ROOT)
        places = np.flatnonzero(is_open & fits.to_numpy())
        rests = plain.gather(places).str.slice(len(prefix))
        leeway = _DEFINITE if prefix in articles else 1
        is_word = leeway * words.uses(words.rows(rests)) > uses[places]
        # Two letters are seldom there by chance, even before a name that no list has.
        is_word |= (uses[places] == 0) & (prefix in articles) & (len(prefix) > 1)
        found.scatter(places[is_word], rests.filter(is_word))
        is_open[places[is_word]] = False
    return found
