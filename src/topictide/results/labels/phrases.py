"""The phrases of a group's posts, by how much they say of what its keywords say."""

from collections import Counter, defaultdict
from typing import NamedTuple

from topictide.results.labels.spelling import Spelling

SIGNS_OF_ENGLISH = frozenset(["the", "to", "of", "and", "for", "with"])

_SEEDS = 6  # keywords that a phrase may grow from
_SUBJECT = 3  # keywords, of which the sample must have one
_LONGEST = 5  # words of a phrase
_RAREST = 0.04  # a phrase holds this share of its keyword's uses at least
_FEW_TEXTS, _MANY_TEXTS = 6, 25  # from so many on, a phrase must be in two, and in three
# A phrase gets a word's weight times the share of the word's uses that it holds, to this power.
_COVERAGE = 0.3
_PHRASE_BONUS = 1.2
_NAME_BONUS = 1.2
_PER_FUNCTION_WORD = 0.85
_PER_LONG_WORD = 0.8  # for each after the third
_OPEN_END = 0.62  # "approves" is followed by its object; a noun, by a sign or a function word
_VERB = 0.5  # for one that is alone, or at the end and followed by more
_NARROWER, _A_PART = 0.7, 0.35  # "bird flu" for a story on flu: it has less than this of the uses
_ONLY_A_TAG = 0.7  # of its weight is lost by a word that is always a hashtag, as "#abflood" is
_BROKEN_NAME, _FRAGMENT = 0.2, 0.7
_BOUND = 0.6  # of a word's uses stand beside the other part of its name
_ALWAYS = 0.8
_FEWEST_OF_A_FRAGMENT = 3  # uses
_FAR_BETTER = 1.25  # a phrase without either of the heaviest keywords has to be
_VAGUE = 4.8  # Zipf value of a word that says little by itself: "hours", "bag"

Keys = tuple[str, ...]
Keywords = list[tuple[str, str, float]]  # term, stem and weight, the heaviest first


class Phrase(NamedTuple):
    merit: float
    telling: frozenset[str]
    starts: list[int]
    length: int
    reach: float  # uses of its rarest word for each text
    is_tag: bool
    is_vague: bool
    is_narrower: bool
    companion: str  # the word that it mostly stands beside, if any


class Phrases:
    def __init__(self, spelling: Spelling, keywords: Keywords, n_texts: int) -> None:
        self._spelling, self._keys, self._places = spelling, spelling.keys, spelling.places
        self._weights = {
            stem: weight * (1 - _ONLY_A_TAG * self._share_of_tags(stem) ** 2)
            for _, stem, weight in keywords
            if stem in self._places
        }
        self._n_texts = n_texts
        self._fewest = 1 + (n_texts >= _FEW_TEXTS) + (n_texts >= _MANY_TEXTS)
        self._bound: dict[tuple[str, str], bool] = {}
        self._capitalised = {word.key for word in spelling.words if word.spelling[:1].isupper()}
        self._add_acronyms(n_texts)
        common = [key for key in self._weights if len(self._places[key]) >= self._fewest]
        self._seeds = sorted(common, key=self._weights.__getitem__, reverse=True)[:_SEEDS]
        # Only the start of a long text is read, and its subject may come later.
        if not any(stem in common for _, stem, _ in keywords[:_SUBJECT]):
            self._seeds = []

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
        heaviest = max(self._weights, key=self._weights.__getitem__, default=None)
        for key, count in uses.items():
            if heaviest and count >= _BOUND * max(len(self._places[key]), n_texts):
                self._weights[key] = self._weights[heaviest] * count / len(self._places[heaviest])

    def ranked(self) -> list[Phrase]:
        """Return the phrases, the best first. That one should have a leading keyword."""
        phrases = [p for keys, at in self._common().items() if (p := self._judged(keys, at))]
        phrases.sort(key=lambda phrase: -phrase.merit)
        leading = (phrase for phrase in phrases if not phrase.telling.isdisjoint(self._seeds[:2]))
        first = next(leading, None)
        if first is None:
            return []
        return phrases if phrases[0].merit >= _FAR_BETTER * first.merit else [first, *phrases]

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

    def _judged(self, phrase: Keys, starts: list[int]) -> Phrase | None:
        length, weights = len(phrase), self._weights
        if phrase[0] not in weights and not self._is_name(*phrase[:2]):
            return None
        if phrase[-1] not in weights and not self._is_name(*phrase[-2:]):
            return None
        words = self._spelling.words[starts[0] : starts[0] + length]
        keys = [
            key
            for key, word in zip(phrase, words, strict=True)
            if word.is_telling or key in weights
        ]
        telling = dict.fromkeys(keys)
        is_doubled_name = length == 2 and self._is_name(*phrase)  # "Bora Bora"
        if len(telling) < len(keys) and not is_doubled_name:
            return None
        merit = sum(
            weights.get(key, 0) * min(len(starts) / len(self._places[key]), 1) ** _COVERAGE
            for key in telling
        )
        merit *= _PER_LONG_WORD ** max(len(telling) - 3, 0)
        ends = [self._spelling.words[start + length] for start in starts]
        if length > 1:
            loose = sum(key not in weights and key != "-" for key in phrase[1:-1])
            if words[0].spelling.istitle() and words[-1].spelling.istitle():
                loose = min(loose, 1)
            open_ends = sum([word.is_telling for word in ends]) / len(ends)
            merit *= _PHRASE_BONUS * _PER_FUNCTION_WORD**loose * _OPEN_END**open_ends
            if any(map(self._is_name, phrase, phrase[1:])):
                merit *= _NAME_BONUS
        is_narrower = length > 1 and self._narrows(phrase, len(starts))
        verbs = sum([self._spelling.words[at + length - 1].is_verb for at in starts]) / len(starts)
        merit *= _VERB ** (verbs * (length == 1 or sum([bool(w.key) for w in ends]) / len(ends)))
        wholeness, companion = self._wholeness(phrase, starts)
        is_vague = length == 1 and words[0].zipf >= _VAGUE and self._is_plain(phrase[0])
        return Phrase(
            merit * wholeness * _NARROWER**is_narrower,
            frozenset(telling),
            starts,
            length,
            reach=min((len(self._places[key]) for key in telling), default=0) / self._n_texts,
            is_tag=length == 1
            and self._share_of_tags(phrase[0]) >= _ALWAYS
            and self._is_coined(phrase[0]),
            is_vague=is_vague,
            is_narrower=is_narrower,
            companion=companion,
        )

    def _is_coined(self, key: str) -> bool:
        return not self._spelling.words[self._places[key][0]].zipf

    def _narrows(self, phrase: Keys, uses: int) -> bool:
        last = phrase[-1]
        places = self._places[last]
        if last != self._seeds[0] or uses >= _A_PART * len(places):
            return False
        if 2 * self._weights.get(phrase[0], 0) >= self._weights[last]:
            return False
        return self._spelling.words[places[0]].zipf < _VAGUE and self._is_plain(last)

    def _is_plain(self, key: str) -> bool:
        """Say if a word is mostly written in lower case, and so is no name."""
        words, in_a_sentence = self._spelling.words, self._spelling.in_a_sentence
        cases = [words[at].spelling.islower() for at in self._places[key] if in_a_sentence(at)]
        return 2 * sum(cases) > len(cases)

    def _wholeness(self, phrase: Keys, starts: list[int]) -> tuple[float, str]:
        """Say from 0 to 1 how well a phrase stands alone, and what mostly stands beside it."""
        wholeness, companion = 1.0, ""
        for step, offset, edge in (-1, -1, phrase[0]), (1, len(phrase), phrase[-1]):
            other, uses = _commonest([self._keys[start + offset] for start in starts])
            if not other or uses < _BOUND * len(starts):
                continue
            if other == "-" or self._is_name(*(edge, other)[::step]):
                return _BROKEN_NAME, other
            if other in self._weights:
                companion = other
            elif uses >= _FEWEST_OF_A_FRAGMENT:  # as in "Secretary of State"
                places = [at + offset for at in starts if self._keys[at + offset] == other]
                other, uses = _commonest([self._keys[at + step] for at in places])
            if other in self._weights and uses >= max(_ALWAYS * len(starts), _FEWEST_OF_A_FRAGMENT):
                wholeness = _FRAGMENT
        return wholeness, companion

    def _is_name(self, left: str, right: str) -> bool:
        """Say if two words are written as parts of one name: "New York", "Article 50"."""
        if left not in self._capitalised:
            return False
        if (left, right) not in self._bound:
            spelling, words = self._spelling, self._spelling.words
            places = [at for at in self._places[left] if self._keys[at + 1] == right]
            votes = [
                words[at].spelling[0].isupper() and not words[at + 1].spelling[0].islower()
                for at in places
                if spelling.in_a_sentence(at)
            ]
            rarer = min(len(self._places[left]), len(self._places[right])) / (1 + (left == right))
            self._bound[left, right] = (
                left[0].isalnum()
                and left not in SIGNS_OF_ENGLISH
                and right[0].isalnum()
                and len(places) >= max(_BOUND * rarer, self._fewest)
                and 2 * sum(votes) > len(votes)
            )
        return self._bound[left, right]


def _commonest(keys: list[str]) -> tuple[str, int]:
    key = keys[0] if len(keys) == 1 else max(dict.fromkeys(keys), key=keys.count)
    return key, keys.count(key)
