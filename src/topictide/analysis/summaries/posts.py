"""A story's posts as material."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice

import numpy as np

from topictide.analysis.summaries import sentences
from topictide.analysis.summaries.material import Material, lead, prose
from topictide.analysis.summaries.meaning import Meaning
from topictide.analysis.summaries.steering import Steering, by_stem, weights_of
from topictide.store.summaries import Text
from topictide.text import count_terms
from topictide.text.corpus import SlotTerms
from topictide.text.describe.headlines import cleaned

_MOST_POSTS = 1_000
_MOST_SENTENCES = 3_000
_SHORT_POST = 300  # characters; it is quoted whole
_POPULAR = 0.04  # is added to the merit of the most repeated post
_LEAD_OF_A_POST = 0.2  # against that of a document, of which there is only one
_SUBJECT_TERMS = 5
_MOST_ANCHORS, _ANCHOR = 10, 0.3  # of the heaviest term's weight
_MOST_EMBEDDED = 500  # posts of a phase
# What is left at a post's end of its link, its emoticon and its signature.
_DEBRIS = re.compile(r"[-:;()\[\]|/*=<>~^.,]+|at|or|and|[-^]{1,2}[A-Z]{2,3}")
_SIGNED = re.compile(r" [-^]{1,2} [A-Z]{2,3}$")


def anchors(terms: Counter[str]) -> list[str]:
    """Return the stems that mark a story: those of its terms that come near the heaviest."""
    weights = by_stem(weights_of("terms", terms.most_common(_MOST_ANCHORS)))
    return [stem for stem, weight in weights.items() if weight >= _ANCHOR]


def material(
    texts: Iterator[Text],
    steering: Steering,
    subject: Counter[str],
    anchors: list[str],
    meaning: Meaning,
) -> tuple[Material, list[Text]]:
    """Return the sentences of the most typical posts in time order, and the post of each.

    The posts have an anchor and, with a focus, are about it. `subject` is the story's terms.
    """
    found: dict[str, tuple[Text, int, float]] = {}
    for text in islice(_about(texts, anchors, list(steering.focus_stems), meaning), _MOST_POSTS):
        for place, (line, quality) in enumerate(_lines(text)):
            if line:
                found.setdefault(line, (text, place, quality))
        if len(found) >= _MOST_SENTENCES:
            break
    lines = sorted(found, key=lambda line: found[line][0].time)
    entries = [found[line] for line in lines]
    most = math.log1p(max((text.copies for text, _, _ in entries), default=1))
    bonus = [
        _LEAD_OF_A_POST * lead(place) * text.score + _POPULAR * math.log(text.copies) / most
        for text, place, _ in entries
    ]
    qualities = [quality for _, _, quality in entries]
    made = Material(lines, bonus, qualities)
    made.keep_to(weights_of("subject", subject.most_common(_SUBJECT_TERMS)))
    made.meant = meaning.closeness(lines) * (made.holding(steering.focus_stems) == 0)
    return made, [text for text, _, _ in entries]


def _about(
    texts: Iterator[Text], anchors: list[str], focus: list[str], meaning: Meaning
) -> Iterator[Text]:
    unembedded = _MOST_EMBEDDED if meaning else 0
    while batch := list(islice(texts, _MOST_POSTS)):
        wholes = [f"{text.title or ''} {text.text}" for text in batch]
        slot = count_terms(wholes)
        is_anchored, is_wanted = _holding(slot, anchors), _holding(slot, focus)
        others = np.flatnonzero(is_anchored & ~is_wanted)[:unembedded]
        is_wanted[others] = meaning.closeness([wholes[place] for place in others]) > 0
        unembedded -= len(others)
        yield from compress(batch, is_anchored & is_wanted)


def _holding(slot: SlotTerms, wanted: list[str]) -> np.ndarray:
    """Mark the posts that have a word with one of these stems, or all if none is given."""
    is_wanted = np.isin(slot.features.names, wanted)[slot.features.stem_of_term]
    return ((slot.corpus.counts() @ is_wanted > 0) | (not wanted))[slot.document_of_post]


def _lines(post: Text) -> Iterator[tuple[str, float]]:
    if post.title:
        line, quality = cleaned(post.title)
        # Beside whole sentences, a title is a fragment.
        yield line, quality * (0.7 if len(post.text) > _SHORT_POST else 1)
    if len(post.text) <= _SHORT_POST:
        line, quality = cleaned(post.text)
        shouted = sum(map(str.isupper, line)) > len(line) / 2
        yield _without_debris(line), quality**2 * (0.5 if shouted or "@" in line else 1)
    else:
        yield from ((line, prose(line)) for line in sentences.split(post.text))


def _without_debris(line: str) -> str:
    words = _SIGNED.sub("", line).split(" ")
    while len(words) > 1 and _DEBRIS.fullmatch(words[-1]):
        words.pop()
    return " ".join(words)
