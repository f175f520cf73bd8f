"""Scripts that are written without spaces: Chinese, Japanese, Thai, Lao, Khmer and Burmese."""

import re

import polars as pl

# Ranges and not script names, so that `re` and polars can share them.
UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U000323af"
)
_RUN = f"[{UNSPACED}]"
# A hashtag stays whole. Weibo closes its hashtags with a second "#", and the text runs on.
_PIECE = re.compile(
    rf"(?P<closed>[#＃]\w{{1,32}})[#＃](?={_RUN})|[#＃][\w{UNSPACED}]+|(?P<run>{_RUN}+)"
)


def with_spaces(texts: pl.Series) -> pl.Series:
    """Put a space between the words of those scripts. Other texts cost one quick scan."""
    places = texts.str.contains(_RUN).arg_true()
    if not len(places):
        return texts
    return texts.scatter(places, [_PIECE.sub(_spaced, text) for text in texts.gather(places)])


def _spaced(piece: re.Match[str]) -> str:
    from icu4py.breakers import WordBreaker

    if piece["run"]:
        # No space before an ellipsis, which marks the word it touches as cut off.
        end = "" if piece.string.startswith(("…", "..."), piece.end()) else " "
        return f" {' '.join(WordBreaker(piece['run'], 'und'))}{end}"
    return f"{piece['closed']} " if piece["closed"] else piece[0]
