"""What a summary is to dwell on, and what it is to leave out."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from functools import cached_property
from numbers import Real

from topictide.analysis.summaries.words import stems_of
from topictide.errors import TopictideError
from topictide.text import terms_of

Words = str | Iterable[str] | Iterable[tuple[str, float]] | Mapping[str, float] | None
Weights = dict[str, float]


@dataclasses.dataclass(frozen=True)
class Steering:
    """Terms, with weights above 0 and up to 1."""

    focus: Weights = dataclasses.field(default_factory=dict)
    without: Weights = dataclasses.field(default_factory=dict)

    @cached_property
    def focus_stems(self) -> Weights:
        """A word on both sides is left out."""
        return {s: w for s, w in by_stem(self.focus).items() if self.without_stems.get(s) != 1}

    @cached_property
    def without_stems(self) -> Weights:
        return by_stem(self.without)


@dataclasses.dataclass(frozen=True)
class Request:
    """What a model is asked for."""

    source: str  # within the model's `room`
    best: list[str]  # its sentences, the best first
    sentences: int  # how many to write
    steering: Steering
    attention: float  # added to the cross-attention logits of a focus word of weight 1
    leads: bool  # the best sentences give the openings even while the model has its own


def weights_of(name: str, words: Words) -> Weights:
    """Read the argument `name` as terms, with weights scaled so that the heaviest is 1."""
    if words is None:
        return {}
    if isinstance(words, str) or not isinstance(words, Iterable):
        words = [words]
    pairs = words.items() if isinstance(words, Mapping) else map(_paired, words)
    weights: Weights = {}
    for text, weight in pairs:
        if not isinstance(text, str):
            raise TopictideError(f"{name} takes words, or words with weights, not {text!r}")
        if not isinstance(weight, Real) or not 0 <= float(weight) < math.inf:
            raise TopictideError(f"{name}: the weight of {text!r} must be a number from 0 up")
        terms = terms_of(text.encode(errors="replace").decode())
        if text.strip() and not terms:
            raise TopictideError(f"{name}: {text!r} holds no word")
        weights |= {term: max(float(weight), weights.get(term, 0)) for term in terms if weight}
    heaviest = max(weights.values(), default=1)
    return {term: weight / heaviest for term, weight in weights.items()}


def _paired(item: object) -> tuple[object, object]:
    return (item[0], item[1]) if isinstance(item, tuple) and len(item) == 2 else (item, 1)


def by_stem(weights: Weights) -> Weights:
    lightest_first = sorted(weights, key=weights.__getitem__)
    return dict(
        zip(stems_of(lightest_first), map(weights.__getitem__, lightest_first), strict=True)
    )
