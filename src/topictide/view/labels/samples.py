"""Some of a group's posts, word by word, as their authors spelled them."""

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import polars as pl

from topictide.store.samples import Opening
from topictide.text.languages.korean import HANGUL
from topictide.text.languages.unspaced import with_spaces
from topictide.text.languages.vietnamese import JOINER, with_whole_words
from topictide.text.lexicon import is_english_verb, stems, zipf_of
from topictide.text.stopwords import is_always_stopword
from topictide.text.word_cache import WordCache
from topictide.text.words import _WORD, prose, to_terms

TEXTS = 80  # of a group are read, about
CHARACTERS = 280  # of each
_CAPITALS_OF_A_TITLE = 0.75
_DAY = 86_400_000_000
# Invisible signs that stand for a line's end or a dash, and for "#" while a text is cleaned.
BREAK, _HASH = "\u2063", "\u2062"
# As in "FOREX-Euro falls", and not as in "no-fly".
_DASH = r"((?-u:\b)[A-Z]{4,}|&[A-Z])-|(?:^|\s)-+|-+(?:\s|$)|--"
_TAGS_IN_A_ROW = r"(#\w+) +(#\w+)"
_TOKEN = rf"[0-9]+(?:[.,][0-9]+)+|{_WORD}|\S"
_ENDING = re.compile(rf"{HANGUL}+|'(?!s$).+", re.I)  # "McDonald's" is a name as it stands


class Word(NamedTuple):
    spelling: str
    key: str  # the stem; a hyphen or a number itself; "" for any other sign
    is_content: bool  # neither a function word nor a number
    is_tag: bool = False
    is_verb: bool = False
    zipf: float = 0.0  # how common its stem is in the language
    size: int | None = None  # without a Turkish or Korean ending, on which no label ends


@dataclasses.dataclass(slots=True)
class Text:
    words: list[Word]
    copies: int
    days: set[int]
    is_cut: bool  # only its opening was read


class Sample(NamedTuple):
    texts: list[Text]  # each wording once, in time order
    authors: list[str | None]  # of the posts, copies included


def is_titled(words: list[Word]) -> bool:
    """Say if a text gives nearly every word a capital, so that its case shows no names."""
    content = [word.spelling for word in words if word.is_content]
    return len(content) - sum(map(str.islower, content)) >= _CAPITALS_OF_A_TITLE * len(content)


def samples(openings: Iterable[tuple[int, Opening]]) -> dict[int, Sample]:
    """Split these posts into words, by group. Each sample keeps at most twice `TEXTS`."""
    posts: dict[int, list[Opening]] = defaultdict(list)
    for group, opening in openings:
        posts[group].append(opening)
    chosen = {group: _spread(own) for group, own in posts.items()}
    distinct = list({post.text: None for own in chosen.values() for post in own})
    words = dict(zip(distinct, _words(distinct), strict=True))
    found = {}
    for group, own in chosen.items():
        texts: dict[tuple[str, ...], Text] = {}
        for post in own:
            wording = tuple([word.key for word in words[post.text] if word.is_content])
            if not (text := texts.get(wording)):
                text = texts[wording] = Text(
                    words[post.text], 0, set(), len(post.text) == CHARACTERS
                )
            text.copies += 1
            text.days.add(post.time // _DAY)
        found[group] = Sample([*texts.values()], [post.author for post in own])
    return found


def _spread(posts: list[Opening]) -> list[Opening]:
    texts = list(dict.fromkeys(post.text for post in posts))
    if len(texts) < 2 * TEXTS:
        return posts
    kept = set(texts[:: len(texts) // (2 * TEXTS) + 1])
    return [post for post in posts if post.text in kept]


def _words(texts: list[str]) -> list[list[Word]]:
    if not texts:
        return []
    # The ellipsis makes the cleaning drop a word that the cut has halved.
    whole = [f"{text}…" if len(text) == CHARACTERS else text for text in texts]
    kept = [text.replace("\n", f" {BREAK} ").replace("#", _HASH) for text in whole]
    tokens = (
        with_whole_words(
            with_spaces(pl.Series(prose(kept), dtype=pl.String).str.replace_all(_HASH, "#"))
        )
        .str.replace_all(_DASH, f"$1 {BREAK} ")
        .str.replace_all(_TAGS_IN_A_ROW, f"$1 {BREAK} $2 {BREAK} ")
        .str.extract_all(_TOKEN)
    )
    known = _WORDS.of(tokens.explode()).__getitem__
    return [[*map(known, text)] for text in tokens.to_list()]


def _as_words(spellings: pl.Series) -> Iterator[Word]:
    terms = to_terms(spellings)
    is_content = (terms != "").to_numpy() & ~is_always_stopword(terms)
    its_stems = stems(terms)
    facts = (is_content.tolist(), is_english_verb(terms).tolist(), zipf_of(its_stems).tolist())
    for token, term, stem, content, is_verb, zipf in zip(
        spellings, terms, its_stems, *facts, strict=True
    ):
        key = stem or (token.lower() if token[0].isalnum() or token in "-&" else "")
        spelling = token.lstrip("#").rstrip().replace(JOINER, " ")
        starts_so = content and spelling.replace("İ", "i").lower().startswith(term)
        size = len(term) if starts_so and _ENDING.fullmatch(spelling[len(term) :]) else None
        yield Word(spelling, key, content, token[0] == "#", is_verb, zipf, size)


_WORDS = WordCache(_as_words)
