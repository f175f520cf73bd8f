"""Choose the phrase or two that say most of what a group's keywords say."""

from collections import Counter, defaultdict
from typing import NamedTuple

from topictide.results.labels.samples import Sample
from topictide.results.labels.spelling import Spelling, joined

_SEEDS = 6  # keywords that a phrase may grow from
_LONGEST = 5  # words of a phrase
_MOST_TELLING = 4  # words of a label
_RAREST = 0.04  # a phrase holds this share of its keyword's uses at least
# A phrase gets a word's weight times the share of the word's uses that it holds, to this power.
_COVERAGE = 0.3
_PHRASE_BONUS = 1.2
_NAME_BONUS = 1.2
_PER_FUNCTION_WORD = 0.85
_PER_LONG_WORD = 0.8  # for each after the third
_OPEN_END = 0.7  # "approves" is followed by its object; a noun, by a sign or a function word
_ONLY_A_TAG = (
    0.7  # of its weight is lost by a word that is always a hashtag: few can read "#abflood"
)
_BROKEN_NAME = 0.2
_BOUND = 0.6  # of a word's uses stand beside the other part of its name
_WORTH_ADDING = {1: 0.22, 2: 0.33, 3: 0.5}  # of the first phrase's merit, by its telling words
_LONE_WORD = 1.4  # times as much is asked of one word that is no name
_NEARLY = 0.62
_PHRASES = 3
_SIGNS_OF_ENGLISH = frozenset(["the", "to", "of", "and", "for", "with"])

Keys = tuple[str, ...]
Keywords = list[tuple[str, str, float]]  # term, stem and weight, the heaviest first


class Name(NamedTuple):
    label: str
    extras: list[str]  # more that could be said, the best first


class _Phrase(NamedTuple):
    merit: float
    telling: frozenset[str]
    starts: list[int]
    length: int


def name_of(sample: Sample | None, keywords: Keywords) -> Name:
    phrases: list[_Phrase] = []
    if sample is not None and keywords:
        spelling = Spelling(sample)
        phrases = _Phrases(spelling, keywords, len(sample.texts)).ranked()
    if not phrases:
        return Name(_capitalised(", ".join(term for term, *_ in keywords[:2])), [])
    first = _extended(phrases)
    chosen, said = [first], set(first.telling)
    for phrase in phrases:
        if len(chosen) < _PHRASES and not _repeats(phrase.telling, said):
            chosen.append(phrase)
            said |= phrase.telling
    lead, *rest = (spelling.written(phrase.starts, phrase.length) for phrase in chosen)
    label, extras = joined(lead), [*map(joined, rest)]
    if rest and _is_worth_adding(first, chosen[1], phrases[0].merit, rest[0][0].islower()):
        are_names = all(len(words) <= 3 and _is_proper(words) for words in (lead, rest[0]))
        is_english = not _SIGNS_OF_ENGLISH.isdisjoint(spelling.places)
        label += (" and " if are_names and is_english else ", ") + extras.pop(0)
    return Name(_capitalised(label), extras)


def _extended(phrases: list[_Phrase]) -> _Phrase:
    """Prefer "lost luggage" to "luggage", if it is nearly as good."""
    best = phrases[0]
    if best.length > 1:
        return best
    longer = (p for p in phrases if p.telling > best.telling and p.merit >= _NEARLY * best.merit)
    return next(longer, best)


def _repeats(words: frozenset[str], said: set[str]) -> bool:
    """A hashtag such as "VoteSNP" repeats "SNP"."""
    pairs = (sorted((word, other), key=len) for word in words for other in said)
    return any(short == long or (len(short) > 2 and short in long) for short, long in pairs)


def _is_worth_adding(first: _Phrase, second: _Phrase, best: float, is_plain: bool) -> bool:
    least = _WORTH_ADDING.get(len(first.telling), 1) * best
    if is_plain and second.length == 1:
        least *= _LONE_WORD
    return second.merit >= least and len(first.telling | second.telling) <= _MOST_TELLING


def _is_proper(words: list[str]) -> bool:
    return not any(word.islower() for word in words)


def _capitalised(label: str) -> str:
    """Leave "iPad" as it is."""
    return label[:1].upper() + label[1:] if label.partition(" ")[0].islower() else label


class _Phrases:
    def __init__(self, spelling: Spelling, keywords: Keywords, n_texts: int) -> None:
        self._spelling, self._keys, self._places = spelling, spelling.keys, spelling.places
        self._weights = {
            stem: weight * (1 - _ONLY_A_TAG * self._share_of_tags(stem) ** 2)
            for _, stem, weight in keywords
            if stem in self._places
        }
        self._seeds = sorted(self._weights, key=self._weights.__getitem__, reverse=True)[:_SEEDS]
        self._fewest = 1 if n_texts < 3 else 2
        self._bound: dict[tuple[str, str], bool] = {}
        self._add_acronyms(n_texts)

    def _share_of_tags(self, key: str) -> float:
        places = self._places[key]
        return sum([self._spelling.words[place].is_tag for place in places]) / len(places)

    def _add_acronyms(self, n_texts: int) -> None:
        """To the model, "WHO" and "US" are function words."""
        uses = Counter(
            word.key
            for place, word in enumerate(self._spelling.words)
            if not word.is_telling
            and word.spelling.isupper()
            and len(word.key) > 1
            and word.key.isalpha()
            and self._spelling.in_a_sentence(place)
        )
        heaviest = max(self._weights.values(), default=0)
        for key, count in uses.items():
            if count >= _BOUND * max(len(self._places[key]), n_texts):
                self._weights[key] = heaviest * min(count / n_texts, 1)
                self._seeds.append(key)

    def ranked(self) -> list[_Phrase]:
        """Return the phrases, the best first. That one has one of the two heaviest keywords."""
        phrases = [p for keys, at in self._common().items() if (p := self._judged(keys, at))]
        phrases.sort(key=lambda phrase: -phrase.merit)
        leading = (phrase for phrase in phrases if not phrase.telling.isdisjoint(self._seeds[:2]))
        first = next(leading, None)
        return [first, *phrases] if first else []

    def _common(self) -> dict[Keys, list[int]]:
        """Grow each seed a word at a time, to either side, while it is common enough."""
        keys, found = self._keys, dict[Keys, list[int]]()
        for seed in self._seeds:
            fewest = max(self._fewest, _RAREST * len(self._places[seed]))
            growing: list[tuple[Keys, list[int]]] = [((seed,), self._places[seed])]
            while growing:
                phrase, starts = growing.pop()
                if phrase in found:
                    continue
                found[phrase] = starts
                if len(phrase) == _LONGEST:
                    continue
                longer: dict[Keys, list[int]] = defaultdict(list)
                for start in starts:
                    if before := keys[start - 1]:
                        longer[before, *phrase].append(start - 1)
                    if after := keys[start + len(phrase)]:
                        longer[*phrase, after].append(start)
                growing += [pair for pair in longer.items() if len(pair[1]) >= fewest]
        return found

    def _judged(self, phrase: Keys, starts: list[int]) -> _Phrase | None:
        length, weights = len(phrase), self._weights
        words = self._spelling.words[starts[0] : starts[0] + length]
        for edge, pair in (0, phrase[:2]), (-1, phrase[-2:]):
            if phrase[edge] not in weights and not (length > 1 and self._is_name(*pair)):
                return None
        telling = [word.key for word in words if word.is_telling or word.key in weights]
        if len(set(telling)) < len(telling):
            return None
        merit = sum(
            weights.get(key, 0) * min(len(starts) / len(self._places[key]), 1) ** _COVERAGE
            for key in telling
        )
        merit *= _PER_LONG_WORD ** max(len(telling) - 3, 0)
        if length > 1:
            loose = sum(key not in weights and key != "-" for key in phrase[1:-1])
            if words[0].spelling.istitle() and words[-1].spelling.istitle():
                loose = min(loose, 1)
            ends = [self._spelling.words[start + length] for start in starts]
            open_ends = sum([word.is_telling for word in ends]) / len(ends)
            merit *= _PHRASE_BONUS * _PER_FUNCTION_WORD**loose * _OPEN_END**open_ends
            if any(map(self._is_name, phrase, phrase[1:])):
                merit *= _NAME_BONUS
        if self._breaks_a_name(phrase, starts):
            merit *= _BROKEN_NAME
        return _Phrase(merit, frozenset(telling), starts, length)

    def _breaks_a_name(self, phrase: Keys, starts: list[int]) -> bool:
        for offset, edge in (-1, phrase[0]), (len(phrase), phrase[-1]):
            beside = [self._keys[start + offset] for start in starts]
            other = max(dict.fromkeys(beside), key=beside.count)
            pair = (other, edge) if offset < 0 else (edge, other)
            is_usual = other and beside.count(other) >= _BOUND * len(beside)
            if is_usual and (other == "-" or self._is_name(*pair)):
                return True
        return False

    def _is_name(self, left: str, right: str) -> bool:
        """Say if two words are written as parts of one name: "New York", "Article 50"."""
        if (left, right) not in self._bound:
            spelling, words = self._spelling, self._spelling.words
            places = [at for at in self._places[left] if self._keys[at + 1] == right]
            votes = [
                words[at].spelling[0].isupper() and not words[at + 1].spelling[0].islower()
                for at in places
                if spelling.in_a_sentence(at)
            ]
            rarer = min(len(self._places[left]), len(self._places[right]))
            self._bound[left, right] = (
                left[0].isalnum()
                and left not in _SIGNS_OF_ENGLISH
                and right[0].isalnum()
                and len(places) >= max(_BOUND * rarer, self._fewest)
                and 2 * sum(votes) > len(votes)
            )
        return self._bound[left, right]
