"""Name a broad subject, which no one phrase covers: "Refugees, migration and displacement"."""

from collections import Counter
from itertools import pairwise

from topictide.view.labels.choice import Name, Part, capitalised, repeats
from topictide.view.labels.phrases import SIGNS_OF_ENGLISH, Keywords, Phrases
from topictide.view.labels.samples import Sample
from topictide.view.labels.spelling import Spelling, joined

_SAID, _EXTRAS = 3, 2  # phrases
_MOST_WORDS = 6
_LONGEST_PHRASE = 3
_ATTESTED = 0.15  # of a word's uses are in a phrase that may stand for it


def broad_name(sample: Sample | None, keywords: Keywords) -> Name:
    """Go down the keywords, and say each in the phrase that it is mostly in."""
    if sample is None or not keywords:
        return Name("", [])
    spelling = Spelling(sample)
    is_english = not SIGNS_OF_ENGLISH.isdisjoint(spelling.places)
    phrases = Phrases(spelling, keywords, len(sample.texts)).ranked()
    # A list of three is hard to read if its items have "and" or "of" in them.
    phrases = [one for one in phrases if one.length == len(one.content) <= _LONGEST_PHRASE]
    said: list[Part] = []
    dependent = _dependent(sample) if is_english else set()
    for _, stem, _ in keywords:
        own = [phrase for phrase in phrases if stem in phrase.content]
        uses = max((len(phrase.starts) for phrase in own), default=0)
        usual = [phrase for phrase in own if 2 * len(phrase.starts) >= uses]
        best = max(usual, key=lambda phrase: (len(phrase.content), phrase.merit), default=None)
        if best and best.length == 1 and stem in dependent:
            longer = (p for p in own if p.length > 1 and len(p.starts) >= _ATTESTED * uses)
            best = max(
                longer, key=lambda phrase: len(phrase.starts), default=None if said else best
            )
        if best and not any(repeats(best, part) for part in said):
            said.append(Part(spelling, best))
        if len(said) == _SAID + _EXTRAS:
            break
    texts = [joined(part.words) for part in said] or [term for term, *_ in keywords]
    count = _SAID - (sum(len(part.words) for part in said[:_SAID]) > _MOST_WORDS)
    *most, last = texts[:count]
    label = (" and " if is_english else ", ").join(filter(None, [", ".join(most), last]))
    stems = frozenset(stem for part in said[:count] for stem in part.phrase.content)
    return Name(capitalised(label), texts[count : count + _EXTRAS], stems)


def _dependent(sample: Sample) -> set[str]:
    """Return the stems that seldom stand alone: participles, and what mostly precedes a word."""
    uses, leaning = Counter[str](), Counter[str]()
    for text in sample.texts:
        for word, after in pairwise(text.words):
            if word.is_content:
                uses[word.key] += 1
                leaning[word.key] += after.is_content or word.spelling.endswith("ed")
    usual = leaning.total() / max(uses.total(), 1)
    return {stem for stem, count in uses.items() if leaning[stem] > count * (1 + usual) / 2}
