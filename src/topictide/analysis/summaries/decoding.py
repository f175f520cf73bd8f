"""Rules for the next token. Each takes and returns the scores of a batch, as `generate` asks."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import torch

Spelling = tuple[int, ...]  # the tokens of one form of a word
_COINED = 2.0  # is taken from the log-probability of a word that the source lacks
_FOLLOW = 1.5  # is added to it for each of the last tokens that it follows in the source
_FOLLOWED = 2
_REPEATED = 5  # tokens


class Copy:
    """Prefer the source's own tokens, as a pointer does, and coin no name, number or symbol."""

    def __init__(self, own: Sequence[list[int]], is_plain: torch.Tensor) -> None:
        self._changes = torch.where(is_plain, -_COINED, -torch.inf).repeat(len(own), 1)
        for row, tokens in enumerate(own):
            self._changes[row, tokens] = 0

    def __call__(self, written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        return scores + self._changes


class Follow:
    """Prefer to go on as the source does: a phrase of its own is where a model goes wrong."""

    def __init__(self, sources: Sequence[list[int]], full_stop: int) -> None:
        self._full_stop = full_stop
        self._next: list[dict[Spelling, list[int]]] = [defaultdict(list) for _ in sources]
        for following, tokens in zip(self._next, sources, strict=True):
            for place in range(1, len(tokens)):
                for length in range(1, min(_FOLLOWED, place) + 1):
                    following[tuple(tokens[place - length : place])].append(tokens[place])

    def __call__(self, written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        for row, tokens in enumerate(written[:, -_FOLLOWED:].tolist()):
            if tokens[-1] != self._full_stop:
                for start in range(len(tokens)):
                    scores[row, self._next[row].get(tuple(tokens[start:]), [])] += _FOLLOW
        return scores


class Suppress:
    """Lower the token that would complete an unwanted word."""

    def __init__(self, spellings: Sequence[dict[Spelling, float]]) -> None:
        self._spellings = spellings  # for each row, with the logarithm of what is left of each

    def __call__(self, written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        for row, tokens in enumerate(written.tolist()):
            for (*start, last), change in self._spellings[row].items():
                if tokens[len(tokens) - len(start) :] == start:
                    scores[row, last] += change
        return scores


class NoRepeats:
    """Forbid a phrase a second time, but only where a common word begins.

    The usual rule also strikes within names and numbers, and the model then misspells them.
    """

    def __init__(self, begins_common_word: Callable[[int, int], bool]) -> None:
        self._begins_common_word = begins_common_word

    def __call__(self, written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        for row, tokens in enumerate(written.tolist()):
            start = tokens[1 - _REPEATED :]
            for end in range(_REPEATED - 1, len(tokens)):
                said = tokens[end - len(start) : end] == start
                if said and self._begins_common_word(start[-1], tokens[end]):
                    scores[row, tokens[end]] = -torch.inf
        return scores
