"""What a term alone says: its language, its stem, and how common that is in the language.

Nothing here looks at a post, so a word has the same stem in every post, slot and query.
"""

from functools import cache, partial

import numpy as np
import polars as pl
import Stemmer

from topictide.text.disk_cache import cached
from topictide.text.languages import korean, prefixes, vietnamese
from topictide.text.languages.spellings import unaccented
from topictide.text.languages.word_lists import (
    LOADING,
    MADE_BY,
    WordList,
    by_script,
    claim,
    places_among,
    word_list,
)

_SHORTEST_FOREIGN_STEM = 4  # or the Spanish "caro" would be the English "car"
_DEMONYM = r"^([a-z]{3,}a)n$"  # "syrian", "korean"
_COMMONER_PAST = 1.5
_MADE_BY = (*MADE_BY, __name__, korean.__name__, prefixes.__name__, vietnamese.__name__, "Stemmer")


def stems(terms: pl.Series) -> pl.Series:
    """Return each lower-case term's Snowball stem, in the form that `unaccented` gives."""
    terms = terms.str.replace_all("-", "", literal=True)  # "wi-fi" is "wifi"
    plain = unaccented(terms)
    for script, places in by_script(plain):
        plain = plain.scatter(places, _stems(plain.gather(places), word_list(script)))
    return terms.zip_with(vietnamese.has_tones(terms), plain)


def zipf_of(names: pl.Series) -> np.ndarray:
    """Return how common each stem is, with all its forms pooled; 0 if no list has it."""
    values = np.zeros(len(names), np.float32)
    for script, places in by_script(names):
        with LOADING:
            known, zipf = _pooled(script)
        rows = places_among(known, names.gather(places))
        values[places] = np.where(rows >= 0, zipf[rows], 0)
    # wordfreq lists syllables, and takes a word to be as rare as all of its own together.
    if len(spaced := names.str.contains(" ", literal=True).arg_true()):
        lists = names.gather(spaced).str.split(" ")
        owners = np.repeat(np.arange(len(lists)), lists.list.len().to_numpy())
        rarities = np.bincount(owners, 10.0 ** -zipf_of(stems(lists.explode())).astype(float))
        values[spaced] = (-np.log10(rarities)).round(4).clip(0)
    return values


def is_english_verb(words: pl.Series) -> np.ndarray:
    """Guess it of lower-case words: "killed" is one, and so is "turns", as "turned" is commoner."""
    listed = word_list("Latin")

    def uses(spellings: pl.Series) -> np.ndarray:
        rows = listed.rows(spellings)
        return listed.uses(rows) * (listed.language[rows] == 0)

    is_past = words.str.contains(r"^[a-z]{2,}[a-df-z]ed$").to_numpy()
    past = uses(words.str.replace(r"e?s$", "ed"))
    return is_past | (past > _COMMONER_PAST * uses(words))


def _stems(plain: pl.Series, words: WordList) -> pl.Series:
    if words.script == "Hangul":
        lemmas = korean.lemmas(plain)
        return lemmas.zip_with(lemmas != "", plain)
    plain = prefixes.without_prefixes(plain, words)
    if not any(stemmers := words.stemmers):
        return plain
    rows = words.rows(plain)
    spelled = words.spelling.gather(np.maximum(rows, 0)).zip_with(pl.Series(rows >= 0), plain)
    languages = np.where(rows >= 0, words.language[rows], 0)
    found = _snowball(spelled, languages, stemmers)
    if stemmers[0] == "russian":
        # It takes the end of "остров" for an ending, but leaves that of "острова".
        for _ in range(2):
            found = _snowball(found, languages * 0, stemmers)
    return _beside_english(found, plain, languages > 0) if stemmers[0] == "english" else found


def _snowball(words: pl.Series, languages: np.ndarray, stemmers: list[str | None]) -> pl.Series:
    order = np.argsort(languages, kind="stable")
    parts = []
    for language in np.unique(languages):
        part = words.filter(languages == language)
        if name := stemmers[language]:
            # A stemmer can't be shared between threads, and costs nothing to make.
            part = pl.Series(Stemmer.Stemmer(name, 0).stemWords(part.to_list()))
        parts.append(part)
    found = unaccented(pl.concat(parts).gather(np.argsort(order)))
    return found.zip_with(found != "", words)


def _beside_english(found: pl.Series, plain: pl.Series, foreign: np.ndarray) -> pl.Series:
    """Let "hospitales" meet "hospital", which is stemmed as English in any post."""
    short = foreign & (found.str.len_chars() < _SHORTEST_FOREIGN_STEM).to_numpy()
    found = plain.str.head(_SHORTEST_FOREIGN_STEM).zip_with(pl.Series(short), found)
    rows = (words := word_list("Latin")).rows(found)
    again = np.flatnonzero(foreign & (rows >= 0) & (words.language[rows] == 0))
    if len(again):
        found = found.scatter(again, _snowball(found.gather(again), again * 0, words.stemmers))
    return found.str.replace(_DEMONYM, "$1")


@cache
def _pooled(script: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted hashes of all stems, and the Zipf value of each in its language."""
    pools = cached(f"stems-{script}", _MADE_BY, partial(_pools, word_list(script)))
    return pools["stem"].to_numpy(), np.log10(pools["uses"].to_numpy()).astype(np.float32)


def _pools(words: WordList) -> pl.DataFrame:
    hashes = stems(words.spelling).hash()
    return (
        pl.DataFrame({"stem": hashes, "language": words.language, "uses": words.frequency})
        .group_by("stem", "language")
        .sum()
        .sort(claim(), "uses")
        .unique("stem", keep="last")
        .sort("stem")
    )
