"""Make a label of a group's best phrases: what happened and, if they say so, where or to whom."""

import json
from collections.abc import Callable
from functools import cached_property, partial
from itertools import islice, permutations
from typing import NamedTuple

from topictide.view.labels.phrases import SIGNS_OF_ENGLISH, Keywords, Phrase, Phrases
from topictide.view.labels.samples import Sample
from topictide.view.labels.spelling import Spelling, joined

_MOST_CONTENT_WORDS = 5  # words of a label
_CONSIDERED = 8  # phrases
# The share of the first phrase's merit that a second needs, by the first's content words.
_WORTH_ADDING = {1: 0.3, 2: 0.4, 3: 0.55}
_COMPLEMENT = 0.48  # times as much is asked of a name beside a matter, or a matter beside a name
_NEARLY = 0.6  # of the best phrase's merit
_ATTESTED = 0.06  # of a phrase's uses are those of a longer one that may take its place
_WIDESPREAD = 0.28  # uses for each text
_OFTEN = 0.14  # of a lone word's uses
_ROOT, _INITIALS = 4, 2  # letters
_EXTRAS = 2


class Name(NamedTuple):
    label: str
    extras: list[str]  # more that could be said, the best first
    stems: frozenset[str] = frozenset()  # of the label's content words


class Part:
    """A phrase as it is written. Most are turned down before they need to be spelled."""

    def __init__(self, spelling: Spelling, phrase: Phrase) -> None:
        self._spelling, self.phrase = spelling, phrase

    @cached_property
    def words(self) -> list[str]:
        return self._spelling.written(self.phrase.starts, self.phrase.length)

    @cached_property
    def initials(self) -> str:
        return "".join(word[0].lower() for word in self.words)

    @cached_property
    def is_name(self) -> bool:
        # Only within a sentence does a capital mean a name.
        if not self._spelling.is_sure(self.phrase.starts, self.phrase.length):
            return False
        content = (word for word in self.words if len(word) > 3 or word in self.words[:1])
        return not any(word.islower() for word in content) and not self.words[-1].islower()

    @property
    def is_matter(self) -> bool:
        return not any(word[:1].isupper() for word in self.words)


def name_of(sample: Sample | None, keywords: Keywords) -> Name:
    phrases: list[Phrase] = []
    if sample is not None and keywords:
        spelling = Spelling(sample)
        phrases = Phrases(spelling, keywords, len(sample.texts)).ranked()
    if not phrases:
        return Name(capitalised(", ".join(term for term, *_ in keywords[:2])), [])

    part = partial(Part, spelling)

    def additions(first: Part) -> list[Part]:
        new = (phrase for phrase in phrases if not repeats(phrase, first))
        return [*map(part, islice(new, _CONSIDERED))]

    def second_to(first: Part, others: list[Part]) -> list[Part]:
        # Most are too weak for any claim, and need not be spelled.
        least = _WORTH_ADDING.get(len(first.phrase.content), 1) * _COMPLEMENT
        hopeful = (other for other in others if other.phrase.merit / least >= phrases[0].merit)
        claims = {other: _claim(first, other) for other in hopeful}
        best = max(claims, key=claims.__getitem__, default=None)
        return [best] if best and claims[best] >= phrases[0].merit else []

    def is_told(name: Part) -> bool:
        seconds = second_to(name, additions(name))
        return any(other.is_matter and other.phrase.length > 1 for other in seconds)

    first = part(phrases[0])
    longer = next((phrase for phrase in phrases if _extends(phrase, first.phrase)), None)
    if longer and (first.phrase.length == 1 or (first.is_name and not is_told(first))):
        first = part(longer)
    others = additions(first)
    said = [first, *second_to(first, others)]
    if len(said) == 1 and _says_little(first):
        said = _with_its_matter(first, others, phrases, part)
    label = _composed(said, is_english=not SIGNS_OF_ENGLISH.isdisjoint(spelling.places))
    stems = said[0].phrase.content | said[-1].phrase.content
    for other in others:
        if len(said) < _EXTRAS + 2 and not any(repeats(other.phrase, one) for one in said):
            said.append(other)
    extras = [joined(one.words) for one in said[1:] if joined(one.words) not in label]
    return Name(capitalised(label), extras[:_EXTRAS], stems)


def _says_little(part: Part) -> bool:
    """Say if it is one plain word, or an abbreviation that could be anything."""
    return part.phrase.length == 1 and (part.is_matter or len(part.words[0]) <= _INITIALS)


def _with_its_matter(
    word: Part, others: list[Part], phrases: list[Phrase], part: Callable[[Phrase], Part]
) -> list[Part]:
    """Add what is most said of a word, in one phrase if the posts have one: "lost luggage"."""
    fewest = _OFTEN * len(word.phrase.starts)
    other = next((one for one in others if len(one.phrase.starts) >= fewest), None)
    if other is None:
        return [word]
    both = word.phrase.content | other.phrase.content
    joint = min((p for p in phrases if p.content == both), key=lambda p: p.length, default=None)
    return [part(joint)] if joint else [word, other]


def _extends(longer: Phrase, best: Phrase) -> bool:
    """Prefer "Ebola outbreak" to "Ebola", if it is nearly as good."""
    if not longer.content > best.content or longer.is_narrower:
        return False
    is_attested = len(longer.starts) >= _ATTESTED * len(best.starts)
    return is_attested and longer.merit >= _NEARLY * best.merit


def repeats(phrase: Phrase, said: Part) -> bool:
    """As "VoteSNP" repeats "SNP", "Scottish" "Scotland", and "NZ" "New Zealand"."""
    if not phrase.content.isdisjoint(said.phrase.content):
        return True
    for word in phrase.content:
        for other in said.phrase.content:
            short, long = (word, other) if len(word) <= len(other) else (other, word)
            if short[:_ROOT] == long[:_ROOT] or (len(short) > 2 and short in long):
                return True
        if 1 < len(word) <= said.phrase.length and word in said.initials:
            return True
    # Without "flu", "bird" would be a riddle.
    return phrase.companion in said.phrase.content


def _claim(first: Part, second: Part) -> float:
    """A second phrase is added if this reaches the best one's merit."""
    if (
        len(first.phrase.content | second.phrase.content) > _MOST_CONTENT_WORDS
        or second.phrase.is_tag
    ):
        return 0
    least = _WORTH_ADDING.get(len(first.phrase.content), 1)
    if _is_kicker(first, second) or _is_kicker(second, first):
        least *= _COMPLEMENT
    return second.phrase.merit / least / (1 + second.phrase.is_vague)


def _is_kicker(name: Part, matter: Part) -> bool:
    """A name heads a matter only if it is that of the whole story: "Uganda: anti-gay law"."""
    return name.phrase.reach >= _WIDESPREAD and name.is_name and matter.is_matter


def _composed(parts: list[Part], is_english: bool) -> str:
    for name, matter in permutations(parts, 2):
        if _is_kicker(name, matter):
            return f"{joined(name.words)}: {joined(matter.words)}"
    are_names = all(part.is_name and len(part.words) <= 3 for part in parts)
    return (" and " if are_names and is_english else ", ").join(joined(p.words) for p in parts)


def capitalised(label: str) -> str:
    """Leave "iPad" as it is."""
    return label[:1].upper() + label[1:] if label.partition(" ")[0].islower() else label


def spellings_of(sample: Sample | None, keywords: Keywords) -> str:
    """Return as JSON how the posts write the keywords: "U.S.", and "Sierra Leone" for "leone"."""
    found = {}
    if sample is not None:
        spelling = Spelling(sample)
        phrases = Phrases(spelling, keywords, len(sample.texts))
        for term, stem, _ in keywords:
            if stem in spelling.places:
                found[term] = _as_written(term, spelling, *phrases.name_around(stem))
    return json.dumps({term: own for term, own in found.items() if own != term}, ensure_ascii=False)


def _as_written(term: str, spelling: Spelling, starts: list[int], length: int) -> str:
    if length > 1:
        return joined(spelling.written(starts, length))
    own = [at for at in starts if spelling.words[at].spelling.lower().rstrip(".") == term]
    # A capital at the start of a sentence, or in a title, says nothing.
    is_sure = own and (spelling.is_sure(own, 1) or "." in term)
    return spelling.written(own, 1)[0] if is_sure else term
