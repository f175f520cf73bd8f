"""A post to a headline."""

import re

from topictide.text.words import MARKUP, unescape

LONGEST_HEADLINE = 140
_READ_AT_MOST = 1_000
_LINK = r"(?i:https?):/*\S*|www\.\S+|(?<![\w.-])[\w.-]+\.[a-z]{2,6}/\w\S*"
_MANGLED = r"\ufffd|(?<!\S)\?\?+"  # what a wrong encoding leaves of emoji
_NOISE = re.compile(rf"{MARKUP}|{_LINK}|{_MANGLED}|[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LEAD_IN = re.compile(r"^(?:[\"“”.\s]*(?:(?:RT|MT)\b:? ?)?@\w+ ?:?|RT\b:?|[-–—:|>.,]|\s)+")
_REPOST_MARK = re.compile(r"\b(?:RT|MT) @\w+:?")
_CUT_OFF = re.compile(r"\s?[\w'’#@-]{0,30}(?:…|\.\.\.)$")
_TRAILER = re.compile(r"(?:[#@]\w+|\(?via|by|v[ií]a|cc|htt?p?|[-–—:|>»,#@]+|\(?@\w+\))[:,]?", re.I)
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"”]{2}[.!?])\s|(?<=[。！？])")
_TAG = re.compile(r"(?<!\w)[#@]\w")
_HASH = re.compile(r"(?<!\w)#(?=[^\W\d])")
# Signs of a remark rather than a report. "US" is a country, and "World War I" no person.
_CHATTY = re.compile(
    r"^[a-z]+\b|[!?]|(?<!War )\b[Ii]\b(?![-.])"
    r"|\b(?:[Mm][ey]|[Ww]e|[Oo]ur|us|[Yy]our?|(?i:lol|omg))\b"
)
_SHORTEST_SENTENCE = 40
_FEWEST_WORDS = 5


def headline(title: str | None, text: str) -> tuple[str, float]:
    """Return the post as one clean line, and from 0 to 1 how well that reads as a headline."""
    line, quality = cleaned(title if title and title.strip() else text)
    return _shortened(line), quality


def cleaned(text: str) -> tuple[str, float]:
    """Like `headline`, for a title or a short post that is to keep its length."""
    raw = unescape(text[:_READ_AT_MOST])
    line = " ".join(_NOISE.sub(" ", raw).split())
    line = _REPOST_MARK.sub("–", _LEAD_IN.sub("", line))
    line, cut_off = _CUT_OFF.subn("", _without_trailer(line))
    line = _without_trailer(line)
    tags = min(len(_TAG.findall(line)) / max(len(line.split()), 1), 1)
    quality = (1 - 0.8 * tags) * min(len(line) / _SHORTEST_SENTENCE, 1)
    quality *= (0.6 if cut_off else 1) * (0.7 if raw.startswith("@") else 1)
    quality *= 0.7 ** min(len(_CHATTY.findall(line)), 2)
    return _HASH.sub("", line) + ("…" if cut_off and line else ""), quality


def _without_trailer(line: str) -> str:
    """Drop the hashtags and credits that follow the sentence, but not one that ends it."""
    words = line.split()
    end = len(words)
    while end > _FEWEST_WORDS and _TRAILER.fullmatch(words[end - 1]):
        end -= 1
    # "Floods in #Calgary": after a short lower-case word the tag is part of the sentence.
    if end < len(words) and words[end][0] in "#@" and re.fullmatch("[a-z]{1,4}", words[end - 1]):
        end += 1
    return " ".join(words[:end]).rstrip(" :,-–—|")


def _shortened(line: str) -> str:
    if len(line) <= LONGEST_HEADLINE:
        return line
    ends = [match.start() for match in _SENTENCE_END.finditer(line, 0, LONGEST_HEADLINE + 1)]
    if ends and ends[-1] >= _SHORTEST_SENTENCE:
        return line[: ends[-1]]
    return line[: LONGEST_HEADLINE - 1].rsplit(" ", 1)[0].rstrip(",;:") + "…"
