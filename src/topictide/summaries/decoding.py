"""Rules for the next token. Each takes and returns the scores of a batch, as `generate` asks."""

from collections.abc import Callable, Sequence

import torch

Spelling = tuple[int, ...]  # the tokens of one form of a word
_PLAUSIBLE = 4.0  # how far below the likeliest token's log-probability
_COINED = 1.0  # is taken from the log-probability of a word that the source lacks
_REPEATED = 3  # tokens


class Lift:
    """Favour each topic word until it has been used, wherever it is already plausible."""

    def __init__(self, words: Sequence[list[tuple[list[int], float]]]) -> None:
        self._words = words  # for each row and word: the first tokens of its forms, and its lift

    def __call__(self, written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        lifts = torch.zeros_like(scores)
        for row, used in enumerate(map(set, written.tolist())):
            for tokens, lift in self._words[row]:
                if used.isdisjoint(tokens):
                    lifts[row, tokens] = lift
        return scores + lifts * (scores >= scores.amax(1, keepdim=True) - _PLAUSIBLE)


class Copy:
    """Prefer the source's own tokens, as a pointer does, and coin no name, number or symbol."""

    def __init__(self, own: Sequence[list[int]], is_plain: torch.Tensor) -> None:
        self._changes = torch.where(is_plain, -_COINED, -torch.inf).repeat(len(own), 1)
        for row, tokens in enumerate(own):
            self._changes[row, tokens] = 0

    def __call__(self, written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        return scores + self._changes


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


class LeastLength:
    """Have a row that would end before its least number of tokens begin another sentence.

    Left to its second choice, it would go on with quotation marks and other litter.
    """

    def __init__(self, least: list[int], end: int, is_opening: torch.Tensor) -> None:
        self._least, self._end, self._is_opening = torch.tensor(least), end, is_opening

    def __call__(self, written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        early = (self._least >= written.shape[1]) & (scores.argmax(1) == self._end)
        return scores.masked_fill(early[:, None] & ~self._is_opening, -torch.inf)
