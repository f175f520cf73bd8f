"""Steer between sentences: begin the next as a chosen source sentence begins, or end."""

from collections.abc import Sequence
from typing import Any

import torch

from topictide.analysis.summaries import sentences
from topictide.analysis.summaries.steering import Request
from topictide.analysis.summaries.words import WORD

_OPENING_WORDS = 4
_SAID = 0.5  # of a sentence's longer words


class Openings:
    """A model that is merely kept from ending goes on with litter, or with inventions."""

    def __init__(self, requests: Sequence[Request], tokenizer: Any) -> None:
        self._requests, self._tokenizer = requests, tokenizer
        self._unused = [list(request.best) for request in requests]
        self._forced: list[list[int]] = [[] for _ in requests]

    def __call__(self, written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        for row, choice in enumerate(scores.argmax(1).tolist()):
            self._forced[row] = self._forced[row] or self._next(row, written[row].tolist(), choice)
            if self._forced[row]:
                scores[row] = -torch.inf
                scores[row, self._forced[row].pop(0)] = 0
        return scores

    def _next(self, row: int, tokens: list[int], choice: int) -> list[int]:
        """Return the tokens that must follow, given the model's own choice."""
        request, end = self._requests[row], self._tokenizer.eos_token_id
        if end in tokens[1:]:
            return []
        text, longer = self._tokenizer.batch_decode(
            [tokens, [*tokens, choice]], skip_special_tokens=True
        )
        done = len(sentences.split(text))
        if choice != end and len(sentences.split(longer)) == done:
            return []
        if done >= request.sentences:
            return [end]
        # The first sentence is always the model's own.
        if choice != end and not (request.leads and done):
            return []
        said = _long_words(text)
        while self._unused[row]:
            sentence = self._unused[row].pop(0)
            if len(_long_words(sentence) & said) <= _SAID * len(_long_words(sentence)):
                opening = " ".join(sentence.split()[:_OPENING_WORDS])
                spelled = self._spell(f" {opening}")
                unended = text.strip() and not sentences.is_ended(text.strip())
                return self._spell("a.")[-1:] + spelled if unended else spelled
        return [end]

    def _spell(self, text: str) -> list[int]:
        return self._tokenizer(text, add_special_tokens=False, split_special_tokens=True).input_ids


def _long_words(text: str) -> set[str]:
    return {word for word in WORD.findall(text.lower()) if len(word) > 3}
