"""A text to sentences."""

import regex

from topictide.text.words import LINK, MARKUP, unescape

_NOISE = regex.compile(
    rf"{MARKUP}|{LINK.replace('i-u', 'i')}|[\p{{Cc}}\p{{Cs}}\p{{Bidi_Control}}\ufeff]"
)
_PARAGRAPH = regex.compile(r"\n\s*\n|</p>|\n(?=\s*[-*•] )")
_ABBREVIATIONS = """
    Mr Mrs Ms Dr Prof St Mt Ft Sen Rep Gov Gen Col Lt Sgt Capt Det Supt Rev Jr Sr No vs approx
    Jan Feb Mar Apr Aug Sep Sept Oct Nov Dec Fla Calif Colo Mass Okla Sra Sig"""
_SHORT_FORM = rf"\b(?:{'|'.join(_ABBREVIATIONS.split())}|\p{{Lu}}|\p{{L}}\.\p{{L}})\."
_CLOSERS = r"['\"’”»)」]{0,2}"
_BREAK = regex.compile(
    rf"(?<=[.!?؟।]{_CLOSERS})(?<!{_SHORT_FORM}) (?![\p{{Ll}}.,;:])"
    rf"|(?<=[。！？]{_CLOSERS})(?![。！？’”」])"
)
_ENDED = regex.compile(rf"[.!?؟।。！？…]{_CLOSERS}$")
# Text without punctuation still has to come in pieces that a summary can hold.
_PIECE = regex.compile(r"\S.{0,499}(?= |$)|\S.{0,499}")


def split(text: str) -> list[str]:
    """Return the sentences, each on one line, without markup, links or control codes."""
    paragraphs = (_NOISE.sub(" ", part).split() for part in _PARAGRAPH.split(unescape(text)))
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
