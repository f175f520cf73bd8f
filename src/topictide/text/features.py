"""Terms to features: "Floods", "flooding" and "#YYCFlood" all point at one story."""

from hashlib import blake2b

import numpy as np
import polars as pl
from scipy import sparse

from topictide.text.corpus import Features
from topictide.text.lexicon import stems, zipf_of
from topictide.text.stopwords import is_always_stopword

_PART_OF_HASHTAG = r"\p{Lu}?\p{Ll}+|\p{Lu}+"
# Headlines and the start of a sentence capitalise any word, so a name needs three uses in four.
_VOTES_OF_LOWER_CASE = -3


def find_features(vocabulary: list[str], words: pl.DataFrame, unwanted: list[str]) -> Features:
    """Find the features of each term. `words` has the `uses` of each `spelling` of a `term`."""
    terms = pl.Series("term", vocabulary, pl.String)
    words = words.filter(pl.col("term").is_in(vocabulary))
    term_of_word = terms.search_sorted(words["term"]).to_numpy()
    hashtags, parts = _hashtag_parts(words, unwanted)

    names = stems(pl.concat([terms, parts]))
    hashes = b"".join([blake2b(name.encode(), digest_size=8).digest() for name in names])
    keys, firsts, columns = np.unique(
        np.frombuffer(hashes, "<i8"), return_index=True, return_inverse=True
    )
    rows = np.concatenate([np.arange(len(terms)), terms.search_sorted(hashtags).to_numpy()])
    of_terms = sparse.csr_array(
        (np.ones(len(rows), np.int32), (rows, columns)), (len(terms), len(keys))
    )

    named = words["spelling"].str.contains(r"^#|\p{Lu}").to_numpy()
    votes = words["uses"].to_numpy() * np.where(named, 1, _VOTES_OF_LOWER_CASE)
    name_votes = np.bincount(columns[term_of_word], votes, len(keys)).astype(np.int64)
    names = names.gather(firsts)
    return Features(
        keys, of_terms, columns[: len(terms)], name_votes, names.to_list(), zipf_of(names)
    )


def _hashtag_parts(words: pl.DataFrame, unwanted: list[str]) -> tuple[pl.Series, pl.Series]:
    """Split each hashtag where its commonest mixed-case spelling shows the words."""
    spelling = pl.col("spelling")
    parts = (
        words.lazy()
        .filter(spelling.str.contains(r"^#.*(?:\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll})"))
        .sort("uses", "spelling", descending=True)
        .unique("term", keep="first", maintain_order=True)
        .select(
            "term",
            part=spelling.str.replace_all(r"(\p{Lu}\p{Ll})", " $1").str.extract_all(
                _PART_OF_HASHTAG
            ),
        )
        .explode("part")
        .with_columns(pl.col("part").str.to_lowercase())
        .filter(pl.col("part").str.len_chars() > 2, ~pl.col("part").is_in(unwanted))
        .collect()
    )
    parts = parts.filter(~is_always_stopword(parts["part"]))
    return parts["term"], parts["part"]
