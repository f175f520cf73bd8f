"""Scripts that are written without spaces: Chinese, Japanese, Thai, Lao, Khmer and Burmese."""

import re
from functools import partial

import polars as pl

from topictide.text.languages import chinese
from topictide.text.languages.chinese import HAN

# Ranges and not script names, so that `re` and polars can share them.
_KANA = "\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"
UNSPACED = f"\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007{_KANA}{HAN}"
_RUN = f"[{UNSPACED}]"
_HAS_HAN, _HAS_KANA = re.compile(f"[{HAN}]").search, re.compile(f"[{_KANA}]").search
# Weibo closes its hashtags with a second "#". They are whole phrases, and are read as text.
_CLOSED_TAG = re.compile(r"[#＃]([^#＃\s]{1,62})[#＃]")
# Any other hashtag stays whole.
_PIECE = re.compile(rf"[#＃][\w{UNSPACED}]+|(?P<run>(?:(?<![A-Za-z0-9])[A-Z](?=[{HAN}]))?{_RUN}+)")


def with_spaces(texts: pl.Series, *, by_character: bool = False) -> pl.Series:
    """Put a space between the words of those scripts. Other texts cost one quick scan.

    Where a word ends depends on its neighbours. So a search takes each Chinese character as one.
    """
    if by_character:
        texts = texts.str.replace_all(f"[{HAN}]", " $0 ")
    places = texts.str.contains(f"[{UNSPACED.removesuffix(HAN)}]" if by_character else _RUN)
    if not len(places := places.arg_true()):
        return texts
    spaced = partial(_PIECE.sub, partial(_spaced, False)) if by_character else _in_words
    return texts.clone().scatter(places, [*map(spaced, texts.gather(places))])


def _in_words(text: str) -> str:
    is_chinese = bool(_HAS_HAN(text)) and not _HAS_KANA(text)
    if is_chinese:
        text = _CLOSED_TAG.sub(r" | \1 | ", chinese.without_debris(text))
    return _PIECE.sub(partial(_spaced, is_chinese), text)


def _spaced(is_chinese: bool, piece: re.Match[str]) -> str:
    from icu4py.breakers import WordBreaker

    if not (run := piece["run"]):
        return piece[0]
    words = chinese.cut(run) if is_chinese and _HAS_HAN(run) else WordBreaker(run, "und")
    # No space before an ellipsis, which marks the word it touches as cut off.
    end = "" if piece.string.startswith(("…", "..."), piece.end()) else " "
    return f" {' '.join(words)}{end}"
