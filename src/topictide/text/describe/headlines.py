"""A post to a headline.

This runs for many of a slot's posts, so a pattern is tried only on a line that has its sign.
"""

import re

from topictide.text.words import MARKUP, unescape

LONGEST_HEADLINE = 140
_READ_AT_MOST = 1_000
# Each unbounded part starts only at the start of a run of its characters, so all are linear.
_MARKUP = re.compile(MARKUP)
_LINK = re.compile(r"(?i:https?):/*\S*|www\.\S+|(?<![\w.-])[\w.-]+\.[a-z]{2,6}/\w\S*")
# A link to nothing but a site is its name, if the sentence goes on: "Healthcare.gov will work".
_SITE = re.compile(r"(?i:https?://)?((?:[\w-]+\.)+[a-zA-Z]{2,})/?([,:;?!]|['’]s)?")
_MANGLED = re.compile(  # also what a wrong encoding leaves of emoji
    r"[\ufffd\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|(?<!\S)\?\?+"
)
# The mention that a sentence begins with stays, as it may be the subject: "@JetBlue's CEO quits".
_LEAD_IN = re.compile(
    r"(?:[\"“”]? ?(?:(?:RT|MT)\b:? ?@\w++ ?:?|@\w++ ?:)|@\w++ (?=@)|RT\b:?|[-–—:|>., ]"
    r"|[A-Z]{5,12} \d\d?-(?=[A-Z]))+"  # a wire's count of its versions: "UPDATE 2-"
)
_REPOST_MARK = re.compile(r"\b(?:RT|MT) @\w+:?")
_CUT_OFF = re.compile(r"\s?[\w'’#@-]{0,30}(?:…|\.\.\.)$")
_TRAILER = re.compile(r"(?:[#@]\w+|\(?via|by|v[ií]a|cc|htt?p?|[-–—:|>»,#@]+|\(?@\w+\))[:,]?", re.I)
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)\"”]{2}[.!?])\s|(?<=[。！？])")
_TAG = re.compile(r"(?<!\w)[#@]\w")
_HASH = re.compile(r"(?<!\w)#(?=[^\W\d])")
# The name of a column, "US STOCKS-" or "Factbox:", which touches on a story but is not its report.
_SLUG = re.compile(r"[A-Z]{2}[A-Z /&]{2,24}-(?=.*[a-z]{4})|[A-Z][\w']{2,12}(?: [\w']{2,12})?: ")
# Signs of a remark rather than a report.
_PERSONAL = frozenset(
    "I i me Me my My we We our Our us you You your Your lol LOL omg OMG".split()  # noqa: SIM905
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
    words, has_hole = _words(raw)
    line = " ".join(words)
    if lead_in := _LEAD_IN.match(line):
        line = line[lead_in.end() :]
    if "T @" in line:
        line = _REPOST_MARK.sub("–", line)
    line = _without_trailer(line)
    if is_cut := line.endswith(("…", "...")):
        line = _without_trailer(_CUT_OFF.sub("", line))
    quality = _quality(line) * (0.6 if is_cut or has_hole else 1)
    if "#" in line:
        line = _HASH.sub("", line)
    return line + ("…" if is_cut and line else ""), quality


def _words(text: str) -> tuple[list[str], bool]:
    """Take out markup and links. Also say if a link was a part of a sentence."""
    if "<" in text:
        text = _MARKUP.sub(" ", text)
    if "??" in text or "\ufffd" in text or not text.isprintable():
        text = _MANGLED.sub(" ", text)
    words, has_hole = text.split(), False
    for place, word in enumerate(words if "/" in text or ":" in text or "www." in text else ()):
        if ("/" in word or ":" in word or "www." in word) and _LINK.search(word):
            goes_on = place + 1 < len(words) and _is_plain(words[place + 1])
            site = _SITE.fullmatch(word)
            if site and (goes_on or not place or _is_plain(words[place - 1])) and site[1] != "t.co":
                words[place] = site[1] + (site[2] or "")
            else:
                words[place], has_hole = _LINK.sub("", word), has_hole or goes_on
    return [*filter(None, words)], has_hole


def _is_plain(word: str) -> bool:
    return word.isalpha() and word.islower() and not _TRAILER.fullmatch(word)


def _quality(line: str) -> float:
    words = line.replace("’", " ").replace("'", " ").replace(",", " ").rstrip(".!?").split()
    quality = min(len(line) / _SHORTEST_SENTENCE, 1)
    if "#" in line or "@" in line:
        quality *= 1 - 0.8 * min(len(_TAG.findall(line)) / max(len(words), 1), 1)
    remarks = line.count("!") + line.count("?") + bool(words and words[0].islower())
    if not _PERSONAL.isdisjoint(words):
        remarks += sum(map(_PERSONAL.__contains__, words)) - line.count("War I ")
    return quality * 0.7 ** min(remarks, 2) * (0.7 if line[:1] == "@" or _SLUG.match(line) else 1)


def _without_trailer(line: str) -> str:
    """Drop the hashtags and credits that follow the sentence, but not one that ends it."""
    if not _TRAILER.fullmatch(line, line.rfind(" ") + 1):
        return line.rstrip(" :,-–—|")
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
