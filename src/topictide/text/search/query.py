"""Read a query: words and phrases, joined by AND, OR, NOT and brackets."""

import dataclasses
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from topictide.errors import TopictideError
from topictide.text.languages.spellings import unaccented
from topictide.text.languages.vietnamese import has_tones
from topictide.text.search.words import words_of

_LONGEST = 5_000  # characters
_MOST_WORDS = 500
_DEEPEST = 30
_QUOTES, _OPENING, _CLOSING = '"“”„«»', "([{（", ")]}）"
_SIGNS = re.escape(_QUOTES + _OPENING + _CLOSING)
_PIECE = re.compile(
    rf"(?P<minus>-(?=[\w#@{re.escape(_QUOTES + _OPENING)}]))?"
    rf"(?:[{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]|(?P<bare>[^\s{_SIGNS}]+|[{_SIGNS}]))"
)
_NEARNESS = re.compile(r"(?i:(?:w|pre|o?near|adj)/(?:\d+|[sp]))|(?:NEAR|ADJ)\d*|~\d+")
_INNER_STAR = re.compile(r"\*\w")


class Word(NamedTuple):
    plain: str
    key: str | None  # None for a prefix, which any word that starts with `plain` matches


Phrase = tuple[Word, ...]


@dataclasses.dataclass(frozen=True)
class Query:
    """A phrase, or else the AND, OR or NOT of its parts. The AND of none is the empty query."""

    operator: str
    parts: tuple["Query", ...] = ()
    phrase: Phrase = ()

    def __bool__(self) -> bool:
        return bool(self.parts or self.phrase)

    def holds(self, has: Callable[[Phrase], Any]) -> Any:
        """`has` says whether a phrase is there, as one NumPy bool or an array of them."""
        if self.phrase:
            return has(self.phrase)
        found, *others = (part.holds(has) for part in self.parts)
        for other in others:
            found = found | other if self.operator == "OR" else found & other
        return ~found if self.operator == "NOT" else found

    def phrases(self, wanted: bool = True) -> Iterator[tuple[Phrase, bool]]:
        """Yield each, and whether it speaks for a post or against it."""
        if self.phrase:
            yield self.phrase, wanted
        for part in self.parts:
            yield from part.phrases(wanted != (self.operator == "NOT"))

    @property
    def asks_for_a_word(self) -> bool:
        """Say if a post must have some word to match, and not only lack one."""
        return bool(self) and not self.holds(lambda _: np.False_)


class _Fault(Exception):
    pass


_Token = str | Query  # an operator, "-", "(" or ")"; or a phrase


def parse(text: str) -> Query:
    if not isinstance(text, str):
        raise TopictideError(f"a query is a text, not {type(text).__name__}")
    try:
        if len(text) > _LONGEST:
            raise _Fault(f"it has over {_LONGEST:,} characters")
        tokens = _tokens(text.encode(errors="replace").decode())[::-1]
        query = _all(tokens, 0) if tokens else Query("AND")
        if tokens:
            raise _Fault("a bracket is closed that was not opened")
    except _Fault as fault:
        raise TopictideError(f"can't read the query {text!r:.60}: {fault}") from None
    return query


def _tokens(text: str) -> list[_Token]:
    pieces = _PIECE.findall(text)
    words = words_of([quoted or bare for _, quoted, bare in pieces])
    if len(words) > _MOST_WORDS:
        raise _Fault(f"it has over {_MOST_WORDS} words")
    # A word that is typed with its tones does not match the same letters with others.
    words = words.with_columns(
        plain=words["key"].zip_with(has_tones(words["word"]), words["plain"])
    )
    found, tokens = words.select("text", "plain", "key").rows_by_key("text"), list[_Token]()
    for number, (minus, quoted, bare) in enumerate(pieces):
        is_between = not minus and 0 < number < len(pieces) - 1
        _refuse_other_syntax(bare, is_between)
        token: _Token
        if len(bare) == 1 and bare in _OPENING + _CLOSING:
            token = "(" if bare in _OPENING else ")"
        elif bare in ("AND", "OR", "NOT") and not minus and len(pieces) > 1:
            token = bare
        elif bare.lower() == "and" and is_between:
            token = "AND"
        else:
            token = Query("", phrase=_phrase(found.get(number, []), quoted or bare))
        if token:  # Other signs mean nothing.
            tokens += ["-", token] if minus else [token]
    return tokens


def _refuse_other_syntax(bare: str, is_between: bool) -> None:
    """Each of these would be taken for words, and quietly match other posts than were meant."""
    if bare and bare in _QUOTES:
        raise _Fault("a quotation is not closed")
    if is_between and bare.lower() in ("or", "not") and not bare.isupper():
        raise _Fault(f'write {bare.upper()} in capitals, or "{bare}" in quotes to find that word')
    if "|" in bare:
        raise _Fault("write OR in place of |")
    if _NEARNESS.fullmatch(bare):
        raise _Fault(f"there is no {bare}; use a phrase in quotes, or AND")
    if _INNER_STAR.search(bare):
        raise _Fault(f"* stands only at the end of a word, and not as in {bare:.30}")


def _phrase(words: list[tuple[str, str]], typed: str) -> Phrase:
    phrase = [Word(*word) for word in words]
    if phrase and (last := typed.rfind("*")) > 0 and not re.search(r"\w", typed[last:]):
        phrase[-1] = Word(unaccented(pl.Series([phrase[-1].plain]))[0], None)
    return tuple(phrase)


# These take what they read off the end of `tokens`, which is in reverse order.


def _all(tokens: list[_Token], depth: int) -> Query:
    parts = [_any(tokens, depth)]
    while tokens and tokens[-1] != ")":
        if tokens[-1] == "AND":
            tokens.pop()
        parts.append(_any(tokens, depth))
    return Query("AND", tuple(parts))


def _any(tokens: list[_Token], depth: int) -> Query:
    parts = [_one(tokens, depth)]
    while tokens and tokens[-1] == "OR":
        tokens.pop()
        if parts[-1].operator == "NOT" or tokens[-1:] == ["-"]:
            raise _Fault("add brackets to say how far NOT or - reaches, as in: a NOT (b OR c)")
        parts.append(_one(tokens, depth))
    return Query("OR", tuple(parts))


def _one(tokens: list[_Token], depth: int) -> Query:
    if depth > _DEEPEST:
        raise _Fault(f"it is nested over {_DEEPEST} deep")
    token = tokens.pop() if tokens else "the end"
    if isinstance(token, Query):
        return token
    if token in ("NOT", "-"):
        return Query("NOT", (_one(tokens, depth + 1),))
    if token != "(":
        raise _Fault(f"a word is missing before {token}")
    inner = _all(tokens, depth + 1)
    if not tokens:
        raise _Fault("a bracket is not closed")
    tokens.pop()
    return inner
