"""Hashtags and links in a post's text."""

import re
from functools import cache
from typing import Any

# Each pattern starts with a literal, which lets the engine skip ahead.
_NOT_IN_LINK = r'\x00-\x20<>"\x7f-\xa0\u2000-\u200b\u2028\u2029\u3000-\u3002“”，'
_LINK = re.compile(rf"https?://[^{_NOT_IN_LINK}]*[^{_NOT_IN_LINK}.,;:!?'’\]}}]")
_HASHTAG = r"#(?<![\w&/=#]#)((?=[\d_]*+\w)\w+)"
# Weibo closes a tag with a second "#". It may stand inside a sentence, and have signs in it.
_CLOSED_HASHTAG = r"#(?<![&/=]#)(?=[^#\n]{0,60}\p{Han})([^#\s\p{Hiragana}\p{Katakana}]{1,62})#"
_ASCII_HASHTAG = re.compile(_HASHTAG, re.ASCII)


def find_hashtags(text: str) -> tuple[str, ...]:
    """Without "#", each once. Numbers (#1), entities (&#39;) and links' fragments are none."""
    if text.isascii():
        return tuple(dict.fromkeys(_ASCII_HASHTAG.findall(text)))
    found = _unicode_hashtag().findall(text) if "#" in text else ()
    return tuple(dict.fromkeys(closed or open for closed, open in found))


def find_links(text: str) -> tuple[str, ...]:
    """Each once, without the punctuation around it. A link cut off by "…" is none."""
    links = _LINK.findall(text)
    if ")" in text or "…" in text:
        links = [_without_closing_bracket(link) for link in links if "…" not in link]
    return tuple(dict.fromkeys(links) if len(links) > 1 else links)


def _without_closing_bracket(link: str) -> str:
    is_unpaired = link.count(")") > link.count("(")
    return link.rpartition(")")[0].rstrip(").,!?") if is_unpaired else link


@cache
def _unicode_hashtag() -> Any:
    import regex  # its \w, unlike that of `re`, keeps combining marks with their word

    return regex.compile(f"{_CLOSED_HASHTAG}|{_HASHTAG}")
