"""Boilerplate: a segment that recurs, in one place, among texts that are otherwise unrelated."""

import dataclasses
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import polars as pl
from scipy import sparse

from topictide.text.counts import MAX_CHARACTERS_PER_POST, term_matrix
from topictide.text.segments import is_wire_tag, segments, without

ENOUGH_TEXTS = 200  # a slot with fewer borrows evidence from earlier ones
_FEWEST_TEXTS = 5
_SAME_PLACE = 0.8  # of its uses are as far from the start, or from the end, of their line
_LONG_LINE = 12  # segments: an article that lost its line breaks, where places say nothing
_SAMPLE = 30  # texts are read for each candidate,
_BACKGROUND = 100  # and these for the slot as a whole,
_EXCERPT = 400  # up to so many characters of each
_COMPANION = 0.8  # a candidate nearly as frequent may be another line of the same footer
_FEWEST_TERMS = 3  # a shorter remainder is a mere comment,
_COMMENTED = 0.3  # and a segment with this share of those is what its posts are about
_ECHOED = 0.3  # as is one whose words return in this share of the remainders,
_LIFT = 2  # if that is so many times what other texts show. The same goes for their likeness,
_CHANCE_LIKENESS = 0.015  # beyond this cosine
# Little is lost with a label in capitals or a small part of long texts, so they may be more alike.
_LIKENESS_OF_A_SOURCE = 0.12
_SMALL_PART = 0.2
_LONG_TEXT = 1_000  # characters
_ABBREVIATION = 4  # characters; in brackets, one names a subject as often as a source
_SET_OFF = 0.6  # of the texts with the phrase have it as a segment; a subject is also in sentences
_QUOTING = re.compile(r"(?:RT @\w+:?|[\"“]@\w+:) ?$|[\"“]$")
_SHORTEST_QUOTE = 4  # words


@dataclasses.dataclass(frozen=True)
class Trimmed:
    texts: dict[str, str]  # each text that had boilerplate, and what is left of it
    boilerplate: dict[str, int]  # the number of posts with each segment, commonest first


def trim(posts: Sequence[str], earlier: Sequence[str] = ()) -> Trimmed:
    """Find the boilerplate in a slot's texts. The `earlier` ones are only evidence."""
    return trim_slots([(posts, earlier)])[0]


def trim_slots(slots: Sequence[tuple[Sequence[str], Sequence[str]]]) -> list[Trimmed]:
    """Trim each as if alone. Their excerpts are split into terms together, which is quicker."""
    cases = [_Evidence(posts, earlier) for posts, earlier in slots]
    excerpts = [excerpt for case in cases for excerpt in case.excerpts]
    terms = term_matrix(excerpts) if excerpts else None
    ends = np.cumsum([len(case.excerpts) for case in cases]).tolist()
    return [
        case.trimmed(terms[end - len(case.excerpts) : end])
        if terms is not None and case.excerpts
        else Trimmed({}, {})
        for case, end in zip(cases, ends, strict=True)
    ]


class _Evidence:
    """A slot's distinct texts, and the `holders` of each segment that might be boilerplate.

    The last tests need the terms of its `excerpts`: the suspects, a sample of the slot, and the
    remainders of each suspect's texts.
    """

    def __init__(self, posts: Sequence[str], earlier: Sequence[str]) -> None:
        copies = Counter(posts)
        self._own = len(copies)
        for text in reversed(earlier):
            if len(copies) >= ENOUGH_TEXTS:
                break
            copies.setdefault(text, 1)
        self._whole, self._copies = list(copies), list(copies.values())
        self._texts = [text[:MAX_CHARACTERS_PER_POST] for text in copies]
        self.excerpts: list[str] = []
        if len(copies) >= _FEWEST_TEXTS:
            table = segments(self._texts)
            self.holders = _candidates(table)
            self._segments = table["segment", "written"].rows() if self.holders else []
            self._starts = np.searchsorted(table["text"], np.arange(len(copies) + 1)).tolist()
            self._find_suspects()

    def trimmed(self, terms: sparse.csr_array) -> Trimmed:
        found = self._boilerplate(terms)
        holders = {s: [t for t in self.holders[s] if t < self._own] for s in found}
        counts = {s: sum(self._copies[t] for t in held) for s, held in holders.items()}
        return Trimmed(
            {
                self._whole[t]: without(self._texts[t], self._segments_of(t), found)
                for t in set().union(*holders.values())
            },
            {s: counts[s] for s in sorted(counts, key=lambda s: (-counts[s], s)) if counts[s]},
        )

    def _find_suspects(self) -> None:
        """The cheap tests come first: most candidates are copied posts or everyday phrases."""
        samples = {s: _spread(held, _SAMPLE) for s, held in self.holders.items()}
        remainders = {s: [self._remainder(t, s) for t in held] for s, held in samples.items()}
        words = {s: np.array([len(rest.split()) for rest in its]) for s, its in remainders.items()}
        names = self._seldom_in_sentences(
            [s for s in samples if self._stands_beside(samples[s], words[s])]
        )
        self._suspects = {name: samples[name] for name in names}
        self._others = _spread(list(range(len(self._texts))), _BACKGROUND)
        if names:
            self.excerpts = [*names, *(self._remainder(text) for text in self._others)]
            self.excerpts += [rest for name in names for rest in remainders[name]]

    def _boilerplate(self, terms: sparse.csr_array) -> set[str]:
        first = len(self._suspects)
        ends = np.cumsum([first + len(self._others), *map(len, self._suspects.values())])
        vectors = _Vectors(terms, np.arange(first, ends[0]))
        found = set()
        for row, (segment, sample) in enumerate(self._suspects.items()):
            rests = np.arange(ends[row], ends[row + 1])
            if vectors.sizes[row] and self._stands_beside(sample, vectors.sizes[rests]):
                outside = first + np.flatnonzero(~np.isin(self._others, self.holders[segment]))
                if vectors.are_unrelated(row, rests, outside, self._is_slight(segment, sample)):
                    found.add(segment)
        return found

    def _is_slight(self, segment: str, sample: list[int]) -> bool:
        texts = [self._texts[text] for text in sample]
        size = sorted(map(len, texts))[len(texts) // 2]
        is_small_part = size >= _LONG_TEXT and _ABBREVIATION < len(segment) < _SMALL_PART * size
        return is_small_part or is_wire_tag(segment, texts[0])

    def _segments_of(self, text: int) -> list[tuple[str, str]]:
        return self._segments[self._starts[text] : self._starts[text + 1]]

    def _remainder(self, text: int, segment: str | None = None) -> str:
        """Return the start of a text without the segment and its companions; "" if it quotes it."""
        fewest = _FEWEST_TEXTS
        if segment:
            fewest = int(_COMPANION * len(self.holders[segment]))
            place = self._texts[text].find(segment)
            before = self._texts[text][max(place - 30, 0) : place]
            if segment.count(" ") + 1 >= _SHORTEST_QUOTE and _QUOTING.search(before):
                return ""
        rest = ""
        for each, _ in self._segments_of(text):
            if len(self.holders.get(each, ())) < fewest:
                rest += f"{each} "
                if len(rest) > _EXCERPT:
                    break
        return rest[:_EXCERPT]

    def _stands_beside(self, texts: list[int], sizes: np.ndarray) -> bool:
        """Tell whether these texts say something of their own, in remainders of these sizes."""
        posts = np.where(sizes == 0, [self._copies[text] for text in texts], 1)
        return posts[sizes < _FEWEST_TERMS].sum() < _COMMENTED * posts.sum()

    def _seldom_in_sentences(self, found: list[str]) -> list[str]:
        """Keep "Ebola" in "Ebola: nurse recovers", since other posts say "nurse has Ebola"."""
        spellings = {segment: _spellings(segment) for segment in found}
        uses = _texts_with(set().union(*spellings.values()), self._texts)
        return [
            segment
            for segment, its in spellings.items()
            if sum(len(self.holders.get(s, ())) for s in {segment, *its})
            >= _SET_OFF * sum(uses[phrase] for phrase in its)
        ]


def _spellings(segment: str) -> set[str]:
    """The label "VIDEO" is not the word "video", but "EBOLA" is the name "Ebola"."""
    if segment.count(" ") >= _SHORTEST_QUOTE:
        return {segment[:_EXCERPT]}
    return {segment, segment.title(), segment if segment.isupper() else segment.lower()}


def _texts_with(phrases: set[str], texts: list[str]) -> Counter[str]:
    """Count the texts that have each phrase. A single word must not be part of a longer one."""
    if not phrases:
        return Counter()
    whole = {p: re.compile(rf"(?<!\w){re.escape(p)}(?!\w)", re.A) for p in phrases if " " not in p}
    matches = pl.Series(texts).str.extract_many(sorted(phrases), overlapping=True)
    places = (matches.list.len() > 0).arg_true()
    return Counter(
        phrase
        for place, its in zip(places, matches.gather(places).to_list(), strict=True)
        for phrase in set(its)
        if phrase not in whole or whole[phrase].search(texts[place])
    )


def _candidates(table: pl.DataFrame) -> dict[str, list[int]]:
    """Return the segments that recur in one place, and the texts that hold each."""
    segment, before, after = pl.col("segment"), pl.col("before"), pl.col("after")
    _, kinds, uses = np.unique(table["segment"].hash(), return_inverse=True, return_counts=True)
    usual = pl.max_horizontal((place == place.median()).mean() for place in (before, after))
    found = (
        table.filter(uses[kinds] >= _FEWEST_TEXTS)
        # A hashtag is its author's word on what the post is about. Initials end no sentence.
        .filter(
            segment.str.contains(r"\p{L}{2}"),
            ~segment.str.contains(r"#\p{L}|^@\w+$|\b[A-Z]\.[A-Z]$"),
        )
        .group_by("segment", maintain_order=True)
        .agg(
            pl.col("text").unique(maintain_order=True),
            placed=(usual >= _SAME_PLACE) | ((before + after).median() >= _LONG_LINE),
        )
        .filter("placed", pl.col("text").list.len() >= _FEWEST_TEXTS)
    )
    return dict(zip(found["segment"], found["text"].to_list(), strict=True))


class _Vectors:
    """Texts as unit vectors of their terms' idf among the `background` rows."""

    def __init__(self, terms: sparse.csr_array, background: np.ndarray) -> None:
        used, self._terms = np.unique(terms.indices, return_inverse=True)
        self.sizes, self._starts, self._width = np.diff(terms.indptr), terms.indptr, len(used)
        seen_in = np.bincount(self._terms[self._entries(background)], minlength=self._width)
        idf = np.log((len(background) + 2) / (seen_in + 1))[self._terms]
        self._rows = np.repeat(np.arange(len(self.sizes)), self.sizes)
        self._values = idf / np.sqrt(np.bincount(self._rows, idf**2))[self._rows]

    def are_unrelated(
        self, segment: int, rests: np.ndarray, others: np.ndarray, slight: bool
    ) -> bool:
        """Compare the remainders of a segment's texts with each other, and with other texts."""
        distinct = {self._terms_of(row).tobytes(): row for row in rests if self.sizes[row]}
        rests = np.array(list(distinct.values()))
        if len(rests) < _FEWEST_TEXTS:
            return False
        if len(others) < _FEWEST_TEXTS:
            return True  # what every text has tells none apart
        (inside, echo), (outside, chance) = (self._mean(rows, segment) for rows in (rests, others))
        if not slight and echo >= _ECHOED and echo > _LIFT * chance:
            return False
        likeness = (len(rests) * inside @ inside - 1) / (len(rests) - 1)  # the mean over pairs
        margin = _LIKENESS_OF_A_SOURCE if slight else _CHANCE_LIKENESS
        return likeness <= _LIFT * inside @ outside + margin

    def _mean(self, rows: np.ndarray, segment: int) -> tuple[np.ndarray, float]:
        """Return the mean of these rows, and the share of them that have a term of the segment."""
        entries = self._entries(rows)
        terms = self._terms[entries]
        echoing = np.unique(self._rows[entries[np.isin(terms, self._terms_of(segment))]])
        total = np.bincount(terms, self._values[entries], self._width)
        return total / len(rows), len(echoing) / len(rows)

    def _terms_of(self, row: int) -> np.ndarray:
        return self._terms[self._starts[row] : self._starts[row + 1]]

    def _entries(self, rows: np.ndarray) -> np.ndarray:
        sizes = self.sizes[rows]
        return np.arange(sizes.sum()) + np.repeat(self._starts[rows + 1] - np.cumsum(sizes), sizes)


def _spread(places: list[int], size: int) -> list[int]:
    return places if len(places) <= size else [places[i * len(places) // size] for i in range(size)]
