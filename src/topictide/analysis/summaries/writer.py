"""Material to a paragraph: by quoting it, or through a model."""

import logging
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from topictide.analysis.summaries import grounding, sentences
from topictide.analysis.summaries.material import Material
from topictide.analysis.summaries.steering import Request, Steering, Weights

if TYPE_CHECKING:
    from topictide.analysis.summaries.model import Model

_SOURCE_TOKENS_PER_SENTENCE = 165
_AT_ONCE = 16


class Levers(NamedTuple):
    """The ways of steering a model. The benchmark measures each by itself."""

    selection: bool = True  # of the source sentences, by topic
    attention: float = 1.0


_BEST = Levers()


class Part(NamedTuple):
    material: Material
    sentences: int  # how many it is to be told in


class Passage(NamedTuple):
    """What one paragraph is made from. Its parts are told in their order."""

    parts: Sequence[Part]
    steering: Steering


class Paragraph(NamedTuple):
    lines: list[list[str]]  # for each part; none if the steering leaves nothing to say
    sources: list[list[int]]  # for each part: the sentences quoted, or those read, the best first
    method: str  # extractive, abstractive, or fallback: extractive because the model failed

    @property
    def text(self) -> str:
        return sentences.joined(list(dict.fromkeys(line for part in self.lines for line in part)))


def quote(passage: Passage) -> Paragraph:
    said: list[Weights] = []
    sources, lines = [], []
    for material, length in passage.parts:
        chosen = sorted(islice(material.ranked(passage.steering, said), length))
        said += map(material.stems_in, chosen)
        sources.append(chosen)
        lines.append([material.sentences[sentence] for sentence in chosen])
    return Paragraph(lines, sources, "extractive")


def generate(
    model: "Model", passages: Sequence[Passage], levers: Levers = _BEST
) -> Iterator[Paragraph]:
    chosen = [[_selection(model, part, p.steering, levers) for part in p.parts] for p in passages]
    requests = [list(_requests(*pair, levers)) for pair in zip(passages, chosen, strict=True)]
    written = _written(model, [request for its in requests for request in its])
    for passage, sources, its in zip(passages, chosen, requests, strict=True):
        parts = [grounding.usable(next(written), request) for request in its]
        if not any(parts):
            yield quote(passage)._replace(method="fallback" if parts else "extractive")
            continue
        # Where only a part is unusable, its best sentence stands in.
        parts = [part or r.best[:1] for part, r in zip(parts, its, strict=True)]
        told = iter(parts)
        yield Paragraph([next(told) if own else [] for own in sources], sources, "abstractive")


def _selection(model: "Model", part: Part, steering: Steering, levers: Levers) -> list[int]:
    """Choose the best sentences of the whole part, as many as the model is to read."""
    room = min(model.room, _SOURCE_TOKENS_PER_SENTENCE * part.sentences)
    chosen: list[int] = []
    for sentence in part.material.ranked(steering if levers.selection else Steering()):
        room -= model.length(sentences.joined([part.material.sentences[sentence]]))
        if room < 0:
            break
        chosen.append(sentence)
    return chosen


def _requests(passage: Passage, sources: list[list[int]], levers: Levers) -> Iterator[Request]:
    # In a single sentence a model has nothing to condense, and it would make things up.
    if max(map(len, sources), default=0) < 2:
        return
    for (material, length), source in zip(passage.parts, sources, strict=True):
        best = [material.sentences[sentence] for sentence in source]
        if text := sentences.joined([material.sentences[sentence] for sentence in sorted(source)]):
            leads = levers.selection and bool(passage.steering.focus)
            yield Request(text, best, length, passage.steering, levers.attention, leads)


def _written(model: "Model", requests: list[Request], at_once: int = _AT_ONCE) -> Iterator[str]:
    """Yield a text for each request: an empty one where the model fails."""
    for start in range(0, len(requests), at_once):
        batch = requests[start : start + at_once]
        try:
            yield from model.write(batch)
        except Exception as error:  # Whatever a model raises costs one summary, not the others.
            if len(batch) > 1:
                yield from _written(model, batch, 1)
            else:
                logging.getLogger("topictide").warning(f"the model failed on a summary: {error}")
                yield ""
