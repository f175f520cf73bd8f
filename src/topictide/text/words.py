"""Texts to words."""

import html
import re

import polars as pl

# Only complete entities: `html.unescape` alone would also rewrite "&copy=1" in a link.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8});")
MARKUP = (
    r"</?(?:p|br|a|b|i|u|em|strong|div|span|img|li|ul|ol|h[1-6]|blockquote)"
    r"(?:\s+[\w-]+=[^<>]*)?\s*/?>"
)
LINK = r"https?:/\S*|www\.\S+|[a-z0-9][a-z0-9.-]*\.[a-z]{2,6}/[a-z0-9]\S*"
_ADDRESS = r"[a-z0-9._-]+@[a-z0-9-]+\.[a-z.]{2,}|@[a-z0-9_]+(?:[@.][a-z0-9-]+\.[a-z.]{2,})?"
# Platforms and feeds cut long texts in mid-word, and mark the place with an ellipsis.
_CUT_OFF = r"\S*(?:…\s*(?:https?:\S*)?|\.\.\.\s*https?:\S*)\s*$"
_CUT_OFF_REPOST = r"(?s)^(rt @.*\s)\S+ ?(?:\.\.\.|…)$"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}_\x{200C}\x{200D}]*"
_WORD = rf"[a-z](?:\.[a-z])+(?:\.|\s|$)|{_LETTERS}(?:'{_LETTERS})*"
_CLITIC = r"^(?:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)'|'(?:s|re|ve|ll|d|m)$|[.\s]$"
_NOT_A_WORD = (
    r"^(?:[\p{N}_]+(?:st|nd|rd|th|am|pm|s|k|m|bn|h|km|ft|mph)?|[^\p{Han}\p{Hangul}]|.{61,})?$"
)
_INVISIBLE = ["\u00ad", "\ufe0f", "\u0307"]  # soft hyphen, emoji selector, the dot left by "İ"


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda match: html.unescape(f"&{match[1]};"), text) if "&" in text else text


def split_words(texts: list[str]) -> pl.Series:
    """Return each text's words, in lower case, without links, mentions or markup."""
    words = (
        pl.first()
        .str.to_lowercase()
        .str.replace(_CUT_OFF_REPOST, "$1")
        .str.replace(_CUT_OFF, "")
        .str.normalize("NFKC")
        .str.to_lowercase()  # again, for the styled capitals that NFKC has made plain
        .str.replace_many(["’", "ʼ", *_INVISIBLE], ["'", "'", *[""] * len(_INVISIBLE)])
        .str.replace_all(f"{MARKUP}|{LINK}|{_ADDRESS}", " ")
        .str.extract_all(_WORD)
    )
    frame = pl.Series([unescape(text) for text in texts], dtype=pl.String).to_frame()
    return frame.select(words).to_series()


def to_terms(words: pl.Series) -> pl.Series:
    """Return each word without its clitics ("UK's", "l'eau"), or null for numbers and the like."""
    term = pl.first().str.replace_all(_CLITIC, "")
    return words.to_frame().select(pl.when(~term.str.contains(_NOT_A_WORD)).then(term)).to_series()
