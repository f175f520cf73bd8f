"""A text to sentences."""

import re

import regex

from topictide.text.words import MARKUP, unescape

# A host is tried only from its start, and by `re`: else "a.a.a.a..." would take minutes.
_HOST = r"(?<![a-zA-Z0-9.-])[a-zA-Z0-9.-]+\.[a-z]{2,6}"
_NOISE = re.compile(rf"{MARKUP}|(?i:https?):/\S*|www\.\S+|{_HOST}/[a-zA-Z0-9]\S*")
_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\ufeff]")
_PARAGRAPH = regex.compile(r"\n\s*\n|</p>|\n(?=\s*[-*•] )")
_ABBREVIATIONS = """
    Mr Mrs Ms Dr Prof St Mt Ft Sen Rep Gov Gen Col Lt Sgt Capt Det Supt Rev Jr Sr No vs approx
    Jan Feb Mar Apr Aug Sep Sept Oct Nov Dec Fla Calif Colo Mass Okla Sra Sig"""
_SHORT_FORM = rf"\b(?:{'|'.join(_ABBREVIATIONS.split())}|\p{{Lu}}|\p{{L}}\.\p{{L}})\."
_CLOSERS = r"['\"’”»)」]{0,2}"
# ICU's sentence breaker, even with its abbreviations, cuts "The U.S. Senate heard Sen. Warren"
# in three.
_BREAK = regex.compile(
    rf"(?<=[.!?؟।]{_CLOSERS})(?<!{_SHORT_FORM}) (?![\p{{Ll}}.,;:])"
    rf"|(?<=[。！？]{_CLOSERS})(?![。！？’”」])"
)
_ENDED = regex.compile(rf"[.!?؟।。！？…]{_CLOSERS}$")
# Text without punctuation still has to come in pieces that a summary can hold.
_PIECE = regex.compile(r"\S.{0,499}(?= |$)|\S.{0,499}")


def split(text: str) -> list[str]:
    """Return the sentences, each on one line, without markup, links or control codes."""
    lines = (" ".join(part.split()) for part in _PARAGRAPH.split(unescape(text)))
    paragraphs = (_CONTROLS.sub(" ", _NOISE.sub(" ", line)).split() for line in lines)
    return [
        piece.removesuffix(" .") + "." * piece.endswith(" .")
        for words in paragraphs
        for sentence in _BREAK.split(" ".join(words))
        for piece in _PIECE.findall(sentence)
    ]


def is_ended(sentence: str) -> bool:
    return bool(_ENDED.search(sentence))


def joined(sentences: list[str]) -> str:
    """Make one paragraph. Titles and posts often lack their full stop."""
    return " ".join(text if is_ended(text) else f"{text.rstrip(':;,')}." for text in sentences)
