"""Chinese: words by jieba, one script by OpenCC, and what Weibo adds to a post."""

import re
from functools import cache
from typing import Any

import polars as pl

HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_WEIBO = re.compile(
    rf"\[(?:[{HAN}A-Za-z]{{1,6}})\](?!\()"  # an emoticon, and not a link in Markdown
    rf"|(?<![A-Za-z0-9])@[\w-]{{1,30}}(?=[:：\s]|$)"
    # The letters are what is left of icons.
    r"|(?:\.\.\.|…)?(?:展开|收起)(?:全文[cd]?|[cd])(?![A-Za-z])|O?网页链接|^转发微博$|查看图片"
    r"|(?<![A-Za-z])L[\w-]{1,30}的(?:微博|秒拍)视频"
)
_LONG_WORD = 3  # characters


def without_debris(text: str) -> str:
    return _WEIBO.sub(" ", text)


def cut(letters: str) -> list[str]:
    """Return the words as they are written. Jieba knows them in the simplified script."""
    import rjieba

    plain = _converter().convert(letters)
    spans = rjieba.tokenize(plain if len(plain) == len(letters) else letters)
    words = [letters[start:end] for _, start, end in spans]
    # A letter and a lone character are one word, such as C罗 or B站.
    is_joined = words[0].isascii() and len(words[1]) == 1
    return [words[0] + words[1], *words[2:]] if is_joined else words


def parts(term: str) -> list[str]:
    """Return the words inside a long word or a hashtag: 北京 and 大学 for 北京大学."""
    import rjieba

    if len(term) <= _LONG_WORD:
        return []
    plain = _converter().convert(term)
    return [*dict.fromkeys(w for w in rjieba.cut_for_search(plain) if 1 < len(w) < len(plain))]


def simplified(terms: pl.Series) -> pl.Series:
    places = terms.str.contains(f"[{HAN}]").arg_true()
    if not len(places):
        return terms
    convert = _converter().convert
    return terms.clone().scatter(places, [*map(convert, terms.gather(places))])


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
