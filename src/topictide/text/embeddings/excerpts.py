"""What a model reads of a text that is longer than it takes."""

from math import ceil

from tokenizers import Tokenizer

from topictide.text.embeddings.card import Card

_MOST_EXCERPTS, _EXCERPT_TOKENS = 3, 128
_MARKS = 2  # tokens that a model puts around a text


class Excerpts:
    def __init__(self, card: Card) -> None:
        file, self._tokenizer, self._room = card.folder / "tokenizer.json", None, card.limit
        if file.is_file():
            self._tokenizer = Tokenizer.from_file(str(file))
            self._tokenizer.no_padding()
            self._tokenizer.no_truncation()
            self._room = max(card.limit - _MARKS - len(self._offsets(card.prompt)), 1)

    def of(self, text: str) -> list[str]:
        """Return the whole text, or its start, middle and end, so that its cost has a bound."""
        if len(text) <= self._room or len(offsets := self._offsets(text)) <= self._room:
            return [text]
        count = min(ceil(len(offsets) / min(self._room, _EXCERPT_TOKENS)), _MOST_EXCERPTS)
        size = min(self._room, _EXCERPT_TOKENS, ceil(len(offsets) / count))
        firsts = ((len(offsets) - size) * turn // (count - 1) for turn in range(count))
        return [text[offsets[first][0] : offsets[first + size - 1][1]] for first in firsts]

    def _offsets(self, text: str) -> list[tuple[int, int]]:
        if self._tokenizer is None:
            return []
        return self._tokenizer.encode(text, add_special_tokens=False).offsets
