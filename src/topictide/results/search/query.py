"""Read a query. Every string is one: what has no meaning is passed over."""

import re
from typing import NamedTuple

from topictide.errors import TopictideError
from topictide.results.search.words import words_of

_LONGEST = 2_000  # characters
_MOST_WORDS = 100
_QUOTES = '"“”„«»'
# A quotation that is never closed runs to the end.
_PIECE = re.compile(rf"(-?)(?:[{_QUOTES}]([^{_QUOTES}]*)[{_QUOTES}]?|([^\s{_QUOTES}]+))")


class Word(NamedTuple):
    plain: str
    key: str | None  # None for a prefix, which any word that starts with `plain` matches


Phrase = tuple[Word, ...]


class Query(NamedTuple):
    wanted: list[list[Phrase]]  # a post has a phrase of each list
    unwanted: list[Phrase]  # and none of these

    def __bool__(self) -> bool:
        return bool(self.wanted or self.unwanted)


def parse(text: str) -> Query:
    if not isinstance(text, str):
        raise TopictideError(f"a query is a text, not {type(text).__name__}")
    pieces = _PIECE.findall(text[:_LONGEST].encode(errors="replace").decode())
    words = words_of([quoted or bare for _, quoted, bare in pieces]).head(_MOST_WORDS)
    found = words.select("text", "plain", "key").rows_by_key("text")
    query, after_or, can_join = Query([], []), False, False
    for number, (minus, quoted, bare) in enumerate(pieces):
        if not minus and bare in ("OR", "AND") and len(pieces) > 1:
            after_or = bare == "OR"
        elif phrase := _phrase(found.get(number, []), quoted or bare):
            if minus:
                query.unwanted.append(phrase)
            elif after_or and can_join:
                query.wanted[-1].append(phrase)
            else:
                query.wanted.append([phrase])
            after_or, can_join = False, not minus
    return query


def _phrase(words: list[tuple[str, str]], typed: str) -> Phrase:
    phrase = [Word(*word) for word in words]
    if phrase and (last := typed.rfind("*")) > 0 and not re.search(r"\w", typed[last:]):
        phrase[-1] = Word(phrase[-1].plain, None)
    return tuple(phrase)
