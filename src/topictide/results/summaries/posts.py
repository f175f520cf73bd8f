"""A story's posts as material."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import compress, islice

import numpy as np

from topictide.pipeline.describe.headlines import cleaned
from topictide.results.summaries import sentences
from topictide.results.summaries.material import Material, lead, prose
from topictide.results.summaries.steering import Steering, weights_of
from topictide.store.summaries import Text
from topictide.text import count_terms

_MOST_POSTS = 1_000
_MOST_SENTENCES = 3_000
_SHORT_POST = 300  # characters; it is quoted whole
_POPULAR = 0.04  # is added to the merit of the most repeated post
_LEAD_OF_A_POST = 0.2  # against that of a document, of which there is only one
_SUBJECT_TERMS = 5
# What is left at a post's end of its link, its emoticon and its signature.
_DEBRIS = re.compile(r"(?: [-:;()\[\]|/*=<>~^.,]+| at| or| and| [-^]{1,2} ?[A-Z]{2,3})+$")


def material(
    texts: Iterator[Text], steering: Steering, subject: Counter[str]
) -> tuple[Material, list[str]]:
    """Return the sentences of the most typical posts in time order, and the post of each.

    With a focus, the posts are those that hold one of its words. `subject` is the story's terms.
    """
    found: dict[str, tuple[Text, int, float]] = {}
    for text in islice(_about(texts, list(steering.focus_stems)), _MOST_POSTS):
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
    return made, [text.id for text, _, _ in entries]


def _about(texts: Iterator[Text], wanted: list[str]) -> Iterator[Text]:
    """Keep the texts that have a word with one of these stems, if any is given."""
    while batch := list(islice(texts, _MOST_POSTS)):
        if wanted:
            slot = count_terms([f"{text.title or ''} {text.text}" for text in batch])
            is_wanted = np.isin(slot.features.names, wanted)[slot.features.stem_of_term]
            holds = slot.corpus.counts() @ is_wanted > 0
            batch = list(compress(batch, holds[slot.document_of_post]))
        yield from batch


def _lines(post: Text) -> Iterator[tuple[str, float]]:
    if post.title:
        line, quality = cleaned(post.title)
        # Beside whole sentences, a title is a fragment.
        yield line, quality * (0.7 if len(post.text) > _SHORT_POST else 1)
    if len(post.text) <= _SHORT_POST:
        line, quality = cleaned(post.text)
        shouted = sum(map(str.isupper, line)) > len(line) / 2
        yield _DEBRIS.sub("", line), quality**2 * (0.5 if shouted or "@" in line else 1)
    else:
        yield from ((line, prose(line)) for line in sentences.split(post.text))
