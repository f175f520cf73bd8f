"""The words inside a compound, so that "Hochwasserschutz" meets "Hochwasser"."""

import numpy as np
import polars as pl

from topictide.text.languages import chinese, korean
from topictide.text.languages.spellings import unaccented
from topictide.text.languages.word_lists import word_list
from topictide.text.word_cache import WordCache

_SHORTEST = 10  # letters. Shorter words are too often names, such as "Bern-anke"
_SHORTEST_PART, _MOST_PARTS = 4, 3
_LINKS = ("", "s", "e", "n", "en", "es")  # as in "Arbeit-s-markt"
_EVERYDAY = 10_000  # uses in a billion words. "Frühstück" is no kind of "Stück"
_PARTS = pl.Schema({"owner": pl.UInt32, "part": pl.String})


def parts_of(terms: pl.Series) -> pl.DataFrame:
    """Return each `part` of these lower-case terms, by the place of its `owner` among them."""
    places = terms.str.contains(rf"^\p{{Latin}}{{{_SHORTEST},40}}$").arg_true()
    known = _LONG_WORDS.of(long := terms.gather(places))
    rows = [(place, part) for place, term in zip(places, long, strict=True) for part in known[term]]
    for pattern, parts in (f"[{chinese.HAN}]", chinese.parts), (korean.HANGUL, korean.parts):
        places = terms.str.contains(pattern).arg_true()
        pairs = zip(places, terms.gather(places), strict=True)
        rows += [(place, part) for place, term in pairs for part in parts(term)]
    return pl.DataFrame(sorted(rows, key=lambda row: row[0]), _PARTS, orient="row")


def _by_frequency(terms: pl.Series) -> list[tuple[str, ...]]:
    """Take the fewest parts, and of those the commonest, as Koehn and Knight (2003) do.

    All are words of one language, and commoner than the whole. One at least is not English.
    """
    owners, rest = np.arange(len(terms)), unaccented(terms)
    uses, _, is_native = _looked_up(rest)
    begun = pl.DataFrame({"owner": owners, "rest": rest, "whole": uses})
    begun = begun.filter((uses == 0) | (is_native & (uses < _EVERYDAY))).with_columns(
        languages=pl.lit(-1, pl.Int32), is_native=False, merit=0.0, part=pl.lit([], pl.List(str))
    )
    left, done = pl.col("rest"), []
    for _ in range(_MOST_PARTS - 1):
        sizes = pl.int_ranges(_SHORTEST_PART, left.str.len_chars() - _SHORTEST_PART + 1)
        cuts = begun.with_columns(size=sizes).explode("size").drop_nulls("size")
        cuts = cuts.with_columns(word=left.str.head("size"), rest=left.str.slice("size"))
        cuts = _with_word(cuts).drop("size")
        begun = pl.concat(
            cuts.filter(left.str.starts_with(link)).with_columns(left.str.slice(len(link)))
            for link in _LINKS
        ).filter(left.str.len_chars() >= _SHORTEST_PART)
        ended = _with_word(begun.with_columns(word=left)).filter("is_native")
        done.append(ended.sort("merit", "part").unique("owner", keep="last"))
        begun = begun.join(ended, on="owner", how="anti")
    found = dict(pl.concat(done)["owner", "part"].rows())
    return [tuple(found.get(owner, ())) for owner in range(len(terms))]


_LONG_WORDS = WordCache(_by_frequency)


def _with_word(splits: pl.DataFrame) -> pl.DataFrame:
    """Add its `word` to each split that it suits."""
    uses, languages, is_native = _looked_up(splits["word"])
    suits = (uses > splits["whole"].to_numpy()) & (splits["languages"].to_numpy() & languages != 0)
    return (
        splits.filter(suits)
        .with_columns(
            pl.col("languages") & pl.Series(languages[suits]),
            pl.col("is_native") | pl.Series(is_native[suits]),
            (pl.col("merit") + pl.Series(np.log(uses[suits]))).round(6),
            pl.concat_list("part", "word"),
        )
        .drop("word")
    )


def _looked_up(plain: pl.Series) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the words' uses, the compounding languages that have each, and if it is theirs."""
    rows = (words := word_list("Latin")).rows(plain)
    languages = words.compounding[rows] * (rows >= 0)
    return words.uses(rows), languages, (languages >> words.language[rows] & 1).astype(bool)
