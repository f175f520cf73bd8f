"""The phrases of a group's posts, by how much they say of what its keywords say."""

from collections import Counter, defaultdict
from typing import NamedTuple

from topictide.view.labels.spelling import Spelling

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
    content: frozenset[str]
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
        self._tags = Counter([word.key for word in spelling.words if word.is_tag])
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
        return self._tags.get(key, 0) / len(self._places[key])

    def _add_acronyms(self, n_texts: int) -> None:
        """To the model, "WHO" and "US" are function words."""
        uses = Counter(
            word.key
            for place, word in enumerate(self._spelling.words)
            if not word.is_content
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
        weights, is_name = self._weights, self._is_name
        phrases = [
            phrase
            for keys, starts in self._common().items()
            if (keys[0] in weights or is_name(keys[0], keys[1]))
            and (keys[-1] in weights or is_name(keys[-2], keys[-1]))
            and (phrase := self._judged(keys, starts))
        ]
        phrases.sort(key=lambda phrase: -phrase.merit)
        leading = (phrase for phrase in phrases if not phrase.content.isdisjoint(self._seeds[:2]))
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
                if len(starts) == 1 == fewest:  # as in most groups, which are tiny
                    (start,) = starts
                    if before := keys[start - 1]:
                        growing.append(((before, *phrase), [start - 1]))
                    if after := keys[start + len(phrase)]:
                        growing.append(((*phrase, after), starts))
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
        # This is called for tens of phrases in each of thousands of groups, hence the plain loops.
        length, uses, weights = len(phrase), len(starts), self._weights
        row, places = self._spelling.words, self._places
        words = row[starts[0] : starts[0] + length]
        content: list[str] = []
        merit, rarest = 0.0, 0
        for word in words:
            if (key := word.key) in content:
                # "Bora Bora" may say a word twice.
                if (word.is_content or key in weights) and not (
                    length == 2 and self._is_name(*phrase)
                ):
                    return None
            elif word.is_content or key in weights:
                content.append(key)
                all_uses = len(places[key])
                rarest = all_uses if all_uses < rarest or not rarest else rarest
                merit += (
                    weights.get(key, 0) * (uses / all_uses if uses < all_uses else 1) ** _COVERAGE
                )
        if len(content) > 3:
            merit *= _PER_LONG_WORD ** (len(content) - 3)
        open_ends = followed = verbs = 0
        for start in starts:
            end = row[start + length]
            open_ends += end.is_content
            followed += end.key != ""
            verbs += row[start + length - 1].is_verb
        if length > 1:
            loose = 0
            for key in phrase[1:-1]:
                loose += key not in weights and key != "-"
            if loose > 1 and words[0].spelling.istitle() and words[-1].spelling.istitle():
                loose = 1
            merit *= _PHRASE_BONUS * _PER_FUNCTION_WORD**loose * _OPEN_END ** (open_ends / uses)
            if any(map(self._is_name, phrase, phrase[1:])):
                merit *= _NAME_BONUS
        is_narrower = length > 1 and self._narrows(phrase, uses)
        if verbs:
            merit *= _VERB ** (verbs / uses * (length == 1 or followed / uses))
        wholeness, companion = self._wholeness(phrase, starts)
        is_vague = length == 1 and words[0].zipf >= _VAGUE and self._is_plain(phrase[0])
        is_tag = length == 1 and self._share_of_tags(key) >= _ALWAYS and self._is_coined(key)
        merit = merit * wholeness * _NARROWER**is_narrower
        reach = rarest / self._n_texts
        return Phrase(
            merit,
            frozenset(content),
            starts,
            length,
            reach,
            is_tag,
            is_vague,
            is_narrower,
            companion,
        )

    def name_around(self, key: str) -> tuple[list[int], int]:
        """Return the starts and the length of the name that a word is mostly a part of."""
        starts, length, uses = self._places[key], 1, len(self._places[key])
        for step in -1, 1:
            while length < _LONGEST:
                offset, edge = (-1, 0) if step < 0 else (length, length - 1)
                other, count = self._beside(starts, offset)
                pair = (other, self._keys[starts[0] + edge])[::-step]
                if not other or count < max(_BOUND * uses, 2) or not self._is_name(*pair):
                    break
                starts = [at + min(step, 0) for at in starts if self._keys[at + offset] == other]
                length += 1
        return starts, length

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
            other, uses = self._beside(starts, offset)
            if not other or uses < _BOUND * len(starts):
                continue
            if other == "-" or (
                self._is_name(edge, other) if step > 0 else self._is_name(other, edge)
            ):
                return _BROKEN_NAME, other
            if other in self._weights:
                companion = other
            elif uses >= _FEWEST_OF_A_FRAGMENT:  # as in "Secretary of State"
                places = [at + offset for at in starts if self._keys[at + offset] == other]
                other, uses = self._beside(places, step)
            if other in self._weights and uses >= max(_ALWAYS * len(starts), _FEWEST_OF_A_FRAGMENT):
                wholeness = _FRAGMENT
        return wholeness, companion

    def _beside(self, places: list[int], offset: int) -> tuple[str, int]:
        """Return the commonest key at this distance from these places, with its uses there."""
        if len(places) == 1:
            return self._keys[places[0] + offset], 1
        keys = [self._keys[place + offset] for place in places]
        key = max(dict.fromkeys(keys), key=keys.count)
        return key, keys.count(key)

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
