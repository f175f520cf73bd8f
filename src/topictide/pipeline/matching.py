"""The filter of --match."""

import unicodedata
from collections.abc import Iterable

import regex

from topictide.records import PRIVATE, Post, Skipped
from topictide.settings import SettingError
from topictide.sources import NOT_A_POST
from topictide.text.languages.unspaced import UNSPACED

# A character that continues a word, in a script that has spaces between words.
_IN_WORD = rf"[^\W{UNSPACED}]"


class Terms:
    """Whole words or phrases in any case, of which a post must hold one."""

    def __init__(self, given: Iterable[str]) -> None:
        terms = [term.split() for text in given for term in _folded(text).split(",")]
        if not any(terms):
            raise SettingError("--match needs a word")
        self._pattern = regex.compile("|".join(map(_whole, filter(None, terms))))

    def admit(self, item: Post | Skipped) -> bool:
        """A broken record is admitted, since it may have been a post that matches."""
        if isinstance(item, Skipped):
            return not item.reason.startswith((NOT_A_POST, PRIVATE))
        text = "\n#".join((item.full_text, *item.hashtags))
        return self._pattern.search(_folded(text)) is not None


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _whole(words: list[str]) -> str:
    before = f"(?<!{_IN_WORD})" if regex.match(_IN_WORD, words[0]) else ""
    after = f"(?!{_IN_WORD})" if regex.match(_IN_WORD, words[-1][-1]) else ""
    return before + r"\s+".join(map(regex.escape, words)) + after
