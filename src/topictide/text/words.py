"""Texts to words."""

import html
import re

import numpy as np
import polars as pl

from topictide.text.languages import korean, turkish
from topictide.text.languages.unspaced import with_spaces
from topictide.text.languages.vietnamese import JOINER, with_whole_words

# Only complete entities: `html.unescape` alone would also rewrite "&copy=1" in a link.
_ENTITY = re.compile(r"&(?:amp;)*(#?\w{2,8});")
MARKUP = (
    r"</?(?:p|br|a|b|i|u|em|strong|div|span|img|li|ul|ol|h[1-6]|blockquote)"
    r"(?:\s+[\w-]+=[^<>]*|\s*/?)>"
)
LINK = r"(?i-u:https?):/\S*|www\.\S+|[a-zA-Z0-9][a-zA-Z0-9.-]*\.[a-z]{2,6}/[a-zA-Z0-9]\S*"
_DOMAIN = r"(?:[a-z0-9-]+\.)+[a-z]{2,}"
# Mail, Mastodon, Bluesky (a domain, in lower case, unlike "@airline.Thanks") and other handles.
_ADDRESS = rf"(?i-u:(?:[\w.-]+|@\w+)@{_DOMAIN})|(?-u:@{_DOMAIN}\b|@\w+)"
# Platforms and feeds cut long texts in mid-word, and mark the place with an ellipsis.
_CUT_OFF = r"[\w'’#-]{0,30}(?:…\s*(?:https?:\S*)?|\.\.\.\s*https?:\S*)\s*$"
_CUT_OFF_REPOST = r"(?s)^(RT @.*\s)\S+ ?(?:\.\.\.|…)$"
_REPOST_MARK = r"^(?: ?RT\b ?:?)+"  # once the handle is gone
# What Reddit, Scopus and NewsAPI put in the place of text, whatever file it comes in.
_GONE = r"(?i-u:\[ ?(?:(?:deleted|removed)(?: by \w+)?|no abstract available|\+\d+ chars) ?\])"
_TRADEMARK = r"[™℠]|\((?:TM|SM)\)"  # NFKC would make "Brand™" "BrandTM"


def _word(letter: str, digit: str, inside: str) -> str:
    run = rf"[{letter}{digit}][{letter}{digit}{inside}]*"
    # Parts too short to be words stay joined: "e-cigarette", "de-ice", "F-16", "Wi-Fi", "AT&T".
    joined = (
        rf"(?:[A-Zb-z]|[cC]o|[dD]e|[rR]e)-[a-zA-Z]{{3}}[{letter}]*|[A-Z]-[0-9]+"
        r"|(?:[a-zA-Z][a-z]-[a-zA-Z][a-z]|[a-zA-Z]{1,2}&[a-zA-Z]{1,2})(?-u:\b)"
    )
    return rf"[a-zA-Z](?:\.[a-zA-Z])+(?:\.|\s|$)|#?(?:{joined}|{run})(?:'{run})*"


_WORD = _word(r"\p{L}", r"\p{N}", rf"\p{{M}}_\x{{200C}}\x{{200D}}{JOINER}")
_ASCII_WORD = _word("a-zA-Z", "0-9", "_")  # far quicker, without Unicode's classes
# Lower-casing "İ" leaves a combining dot behind.
_AFFIX = r"^#|^(?:[cdjlmnst]|qu|un|(?:a|da|de|ne|su)ll)'|'(?:s|re|ve|ll|d|m)$|[.\s]$|\x{307}"
_UNITS = (
    "st|nd|rd|th|am|pm|s|k|m|b|bn|x|h|km|ft|mph|kg|mg|pct|[mb]illion"
    "|(?:sec|min|hr|hour|day|wk|week|mth|month|yr|year|lb|pt)s?"
)
_NOT_A_WORD = (
    rf"^(?:[\p{{N}}_]+(?:{_UNITS})?|"
    r"[^\p{Han}\p{Hangul}]"
    r"|\p{Hiragana}{2}"  # endings and particles
    # Laughter, as it is spelled around the world. NFKC has changed Korean's letters.
    r"|a?(?:ha){2,}h?|(?:he){2,}|a?(?:ja){3,}j?|(?:wk){2,}w?|k{3,}|(?:rs){2,}|а?(?:ха){2,}х?"
    r"|ه{3,}|ח{3,}|[哈呵嘻嘿]{2,}|[\x{1100}-\x{11FF}]+)?$"
)
_LONGEST_WORD = 60
_RESPELLINGS = {"’": "'", "ʼ": "'", "\u00ad": "", "\ufe0f": ""}  # soft hyphen, emoji selector
_RESPELLINGS |= {JOINER: ""}
_RESPELLINGS |= {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}  # NFKC splits these vowels


def unescape(text: str) -> str:
    return _ENTITY.sub(lambda match: html.unescape(f"&{match[1]};"), text) if "&" in text else text


def split_words(texts: list[str], *, by_syllable: bool = False) -> pl.Series:
    """Return each text's words as they are spelled, without links, mentions or markup.

    `by_syllable` leaves the syllables of Chinese and Vietnamese words apart.
    """
    whole = _unescaped(texts)
    is_plain = (whole.str.len_bytes() == whole.str.len_chars()).to_numpy()
    parts = []
    if is_plain.any() or not texts:
        words = _cleaned(is_ascii=True).str.extract_all(_ASCII_WORD)
        parts.append(whole.filter(is_plain).to_frame().select(words).to_series())
    if not is_plain.all():
        spaced = with_spaces(whole.filter(~is_plain), by_character=by_syllable)
        clean = spaced.to_frame().select(_cleaned()).to_series()
        parts.append((clean if by_syllable else with_whole_words(clean)).str.extract_all(_WORD))
    if len(parts) == 1:
        return parts[0]
    return pl.concat(parts).gather(np.argsort(np.argsort(~is_plain, kind="stable")))


def prose(texts: list[str]) -> list[str]:
    """Return each text as a language model should read it: "" if it has no letter left."""
    spaced = _cleaned().str.replace_all(r"[\s#]+", " ")
    bare = spaced.str.replace(_REPOST_MARK, "").str.strip_chars()
    found = pl.when(bare.str.contains(r"\p{L}")).then(bare).otherwise(pl.lit(""))
    return _unescaped(texts).to_frame().select(found).to_series().to_list()


def _unescaped(texts: list[str]) -> pl.Series:
    return pl.Series([unescape(text) for text in texts], dtype=pl.String)


def _cleaned(*, is_ascii: bool = False) -> pl.Expr:
    text = pl.first().str.replace(_CUT_OFF_REPOST, "$1").str.replace(_CUT_OFF, "")
    text = text.str.replace_all(_TRADEMARK, " ")
    if not is_ascii:
        text = text.str.normalize("NFKC").str.replace_many(_RESPELLINGS)
    return text.str.replace_all(f"{MARKUP}|{LINK}|{_ADDRESS}|{_GONE}", " ")


def to_terms(words: pl.Series) -> pl.Series:
    """Return each word in lower case, without "#" or clitics; "" for numbers and the like."""
    terms = (
        words.str.to_lowercase()
        .str.replace_all(_AFFIX, "")
        .str.replace_all(JOINER, " ", literal=True)
    )
    terms = korean.lemmas(turkish.without_endings(terms))
    return terms.set(terms.str.contains(_NOT_A_WORD) | (terms.str.len_chars() > _LONGEST_WORD), "")


def terms_of(text: str) -> list[str]:
    return [term for term in to_terms(split_words([text])[0]) if term]
