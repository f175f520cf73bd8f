"""Keep the generated sentences whose names and numbers are in the sources."""

import regex

from topictide.analysis.summaries import sentences
from topictide.analysis.summaries.steering import Request
from topictide.analysis.summaries.words import WORD, stems_of

_NUMBER = regex.compile(r"\p{N}+(?:[.,:]\p{N}+)*")
_NUMBER_WORDS = """
    two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
_VALUES = dict(
    zip(_NUMBER_WORDS.split(), map(str, [*range(2, 20), *range(20, 100, 10)]), strict=True)
)
_AMOUNT = regex.compile(r"(?i)(?:dozen|hundred|thousand|[mb]illion|trillion)s?")
# A capital at the start proves nothing, so any first word but these is taken for a name.
OPENERS = """
    a an the this that these those there it its he she they we i you his her their our my some
    many most more all no one both other another in on at as after before for from with by if when
    while but and now however people"""


def usable(generated: str, request: Request) -> list[str]:
    """Return the grounded sentences, less any with an unwanted word in a form not foreseen."""
    banned = {stem for stem, weight in request.steering.without_stems.items() if weight == 1}
    return [
        sentence
        for sentence in grounded(generated, request.source)
        if (words := WORD.findall(sentence)) and banned.isdisjoint(stems_of(words))
    ]


def grounded(generated: str, source: str) -> list[str]:
    """Return the whole sentences of `generated` that bring no name or number of their own."""
    words = [*WORD.findall(source), *OPENERS.split()]
    known = {*stems_of(words), *(word.lower() for word in words)} - {""}
    numbers = _numbers(source)
    written = sentences.split(generated)
    return [
        sentence
        for sentence in written
        if _numbers(sentence) <= numbers and _has_known_names(sentence, known)
    ]


def _numbers(text: str) -> set[str]:
    in_figures = {regex.sub(r",(?=\d{3}\b)", "", number) for number in _NUMBER.findall(text)}
    words = WORD.findall(text.lower())
    amounts = {word.removesuffix("s") for word in words if _AMOUNT.fullmatch(word)}
    return in_figures | amounts | {_VALUES[word] for word in words if word in _VALUES}


def _has_known_names(sentence: str, known: set[str]) -> bool:
    names = [w for w in WORD.findall(sentence) if w != w.lower() and w.lower() not in _VALUES]
    pairs = zip(names, stems_of(names), strict=True)
    return all(name.lower() in known or stem in known for name, stem in pairs)
