"""How a group's authors usually write a word, and which of their words are names."""

import re
from collections import defaultdict

from topictide.text.languages.unspaced import UNSPACED
from topictide.view.labels.samples import Sample, Word, is_titled

# Votes of one use. Any word may have a capital at the start of a sentence, or in a title.
_IN_A_SENTENCE, _AT_ITS_START, _IN_A_TITLE, _SHOUTED = 1.0, 0.002, 0.001, 0.0001
_LONGEST_ACRONYM = 3
_NEEDLESS_SPACE = re.compile(rf" (?=-)|(?<=-) |(?<=[{UNSPACED}]) (?=[{UNSPACED}])")


class Spelling:
    """The words of all a sample's texts in one row, with an empty one around each text."""

    def __init__(self, sample: Sample) -> None:
        gap = Word("", "", False)
        self.words, self._votes = [gap], [0.0]
        for text in sample.texts:
            self.words += [*text.words, gap]
            self._votes += [_IN_A_TITLE if is_titled(text.words) else _IN_A_SENTENCE] * (
                len(text.words) + 1
            )
        self.keys = [word.key for word in self.words]
        places: dict[str, list[int]] = defaultdict(list)
        for place, key in enumerate(self.keys):
            places[key].append(place)
        self.places = places

    def in_a_sentence(self, place: int) -> bool:
        return self._votes[place] == _IN_A_SENTENCE

    def is_sure(self, starts: list[int], length: int) -> bool:
        """Say if the case of the phrase's last word tells whether it is a name."""
        last = self.words[starts[0] + length - 1]
        places = self.places[last.key]
        return not last.zipf or any(self.in_a_sentence(at) and self.keys[at - 1] for at in places)

    def written(self, starts: list[int], length: int) -> list[str]:
        """Return the usual form of the phrase that stands at these places."""
        usual = starts
        if len(starts) > 1:
            forms = defaultdict(list)
            for at in starts:
                forms[tuple([w.spelling.lower() for w in self.words[at : at + length]])].append(at)
            usual = max(forms.values(), key=len)
        cased = [self._cased([start + offset for start in usual]) for offset in range(length)]
        last, is_sure = cased[-1]
        cased[-1] = last[: self.words[usual[0] + length - 1].size], is_sure
        # Beside a word that sentences show in lower case, one seen only in titles is no name.
        has_lower = any(word.islower() and len(word) > 3 for word, _ in cased)
        return [
            word.lower() if has_lower and word.istitle() and not is_sure and offset else word
            for offset, (word, is_sure) in enumerate(cased)
        ]

    def _cased(self, own: list[int]) -> tuple[str, bool]:
        """Also say whether the word was seen within a sentence."""
        first = self.words[own[0]]
        lower = first.spelling.lower()
        votes: dict[str, float] = defaultdict(float)
        # "New York" must not learn its case from "a new law".
        for weight, places in (1, own), (0.1, self.places[first.key] if first.is_content else ()):
            for place in places:
                word, vote = self.words[place].spelling, self._votes[place]
                if not self.keys[place - 1] and not word.islower():
                    vote = min(vote, _AT_ITS_START)
                if word.isupper() and self._is_among_capitals(place):
                    vote = _SHOUTED
                if word.islower() or word.lower() == lower:
                    votes[lower if word.islower() else word] += weight * vote
        word = max(votes, key=votes.__getitem__)
        is_sure = votes[word] >= _IN_A_SENTENCE
        if not first.is_content and votes[word] < _AT_ITS_START * len(own):
            return lower, False
        is_long = len(word) > _LONGEST_ACRONYM and "." not in word
        is_shouted = is_long and votes[word] < _IN_A_TITLE * len(own)
        return word.capitalize() if word.isupper() and is_shouted else word, is_sure

    def _is_among_capitals(self, place: int) -> bool:
        beside = [word.spelling for word in self.words[place - 1 : place + 2 : 2] if word.key]
        return bool(beside) and all(word == word.upper() for word in beside)


def joined(words: list[str]) -> str:
    return _NEEDLESS_SPACE.sub("", " ".join(words))
