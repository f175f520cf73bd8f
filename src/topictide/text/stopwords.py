"""Stop words, decided post by post: one language's "was" is another's "war"."""

import dataclasses
import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
import stopwordsiso

from topictide.text.languages.chinese import simplified
from topictide.text.languages.vietnamese import OWN_TO_VIETNAMESE

if TYPE_CHECKING:
    from scipy import sparse

# The public lists hold topic words too; function words are nearly all short.
_LONGEST_BORROWED_WORD = 5
# A name can match a word or two of some list among so many, so these need more proof.
_BORROWED_EVIDENCE = 3
_FIRST_NON_LATIN = "\u0370"
_ENGLISH = 0


@dataclasses.dataclass(frozen=True)
class _Lexicon:
    words: pl.Series  # sorted; the arrays below have a row for each, and a last one for other words
    always: np.ndarray  # dropped from any post
    evidence: np.ndarray  # words x languages: the word shows that a post is in the language
    member: np.ndarray  # words x languages: dropped from posts in the language
    least_evidence: np.ndarray  # per language


@cache
def _lexicon() -> _Lexicon:
    own = tomllib.loads(files(__package__).joinpath("function_words.toml").read_text("utf-8"))
    always = set(own.pop("web")["always"].split())
    evidence = [set(lists["always"].split()) for lists in own.values()]
    members = [set(lists.get("shared", "").split()) for lists in own.values()]
    always.update(*evidence)
    no_evidence = evidence[_ENGLISH].union(*members)
    for language in sorted(stopwordsiso.langs() - own.keys()):
        listed = {w for w in stopwordsiso.stopwords(language) if len(w) <= _LONGEST_BORROWED_WORD}
        always.update(word for word in listed if word[:1] >= _FIRST_NON_LATIN)
        if language == "vi":  # No other language has these.
            always.update(filter(re.compile(f"{OWN_TO_VIETNAMESE}|đ").search, listed))
            always.update(word for word in stopwordsiso.stopwords(language) if " " in word)
        evidence.append({word for word in listed - no_evidence if len(word) > 1})
        members.append(listed)
    words = sorted(always.union(*members))
    rows = {word: row for row, word in enumerate(words)}

    def table(languages: list[set[str]]) -> np.ndarray:
        found = np.zeros((len(words) + 1, len(languages)), bool)
        for column, language in enumerate(languages):
            found[[rows[word] for word in language], column] = True
        return found

    least = np.where(np.arange(len(members)) < len(own), 1, _BORROWED_EVIDENCE)
    return _Lexicon(pl.Series(words), table([always])[:, 0], table(evidence), table(members), least)


@cache
def _proof() -> "sparse.csr_array":
    from scipy import sparse  # Labels do without it, and have to be quick.

    return sparse.csr_array(_lexicon().evidence, dtype=np.int16)


def _rows(terms: pl.Series) -> np.ndarray:
    words = _lexicon().words

    def rows(wanted: pl.Series) -> np.ndarray:
        place = np.minimum(words.search_sorted(wanted).to_numpy(), len(words) - 1)
        return np.where((words.gather(place) == wanted).to_numpy(), place, len(words))

    plain = simplified(terms)
    return rows(terms) if plain is terms else np.minimum(rows(terms), rows(plain))


def is_among(terms: pl.Series, unwanted: list[str]) -> np.ndarray:
    """Match a user's stop words: in either Chinese script, and by all the syllables of a word."""
    if len(unwanted) <= 1:
        return terms.is_in(unwanted).to_numpy()
    listed = simplified(pl.Series(unwanted))
    listed = pl.concat([listed, listed.str.split(" ").explode()]).implode()
    syllables = simplified(terms).str.split(" ")
    return syllables.list.eval(pl.element().is_in(listed)).list.all().to_numpy()


def is_always_stopword(terms: pl.Series) -> np.ndarray:
    return _lexicon().always[_rows(terms)]


def is_stopword(vocabulary: pl.Series, tokens: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """Mark the stop words among `tokens` (places in `vocabulary`), each from the given text."""
    from scipy import sparse

    lexicon = _lexicon()
    other = len(lexicon.words)
    words = _rows(vocabulary)[tokens]
    stop = lexicon.always[words]
    doubtful = np.flatnonzero(~stop & (words != other))
    if not len(doubtful):
        return stop

    known = words != other
    seen = sparse.csr_array(
        (np.ones(known.sum(), bool), (texts[known], words[known])),
        shape=(texts[-1] + 1, other + 1),
    )
    evidence = (seen.astype(np.int16) @ _proof()).toarray()
    evidence[evidence < lexicon.least_evidence] = 0
    # Related languages share their commonest words, so all that tie for the lead count.
    spoken = (evidence == evidence.max(axis=1, keepdims=True)) & (evidence > evidence[:, :1])
    stop[doubtful] = (spoken[texts[doubtful]] & lexicon.member[words[doubtful]]).any(axis=1)
    return stop
