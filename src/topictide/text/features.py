"""Terms to features: "Floods", "flooding" and "#YYCFlood" all point at one story."""

from hashlib import blake2b

import numpy as np
import polars as pl
from scipy import sparse

from topictide.text.compounds import parts_of
from topictide.text.corpus import Features
from topictide.text.lexicon import stems, zipf_of
from topictide.text.stopwords import is_always_stopword, is_among

_MIXED_CASE_HASHTAG = r"^#.*(?:\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll})"
_PART_OF_HASHTAG = r"\p{Lu}?\p{Ll}+|\p{Lu}+"


class Glossary:
    """What each of some sorted spellings says by itself. It can serve many slots."""

    def __init__(
        self,
        spellings: pl.Series,
        terms: pl.Series,
        term_of_spelling: np.ndarray,
        unwanted: list[str],
    ) -> None:
        self._term_of_spelling = term_of_spelling
        self._shows_parts = spellings.str.contains(_MIXED_CASE_HASHTAG).to_numpy()
        self._spelling_of_part, parts = _hashtag_parts(spellings, self._shows_parts, unwanted)
        inner = parts_of(terms)
        inner = inner.filter(
            ~is_always_stopword(inner["part"]) & ~is_among(inner["part"], unwanted)
        )
        self._compounds = inner["owner"].to_numpy()
        names = stems(pl.concat([terms, parts, inner["part"]]))
        hashes = b"".join([blake2b(n.encode(), digest_size=8).digest() for n in names.to_list()])
        self._keys, firsts, columns = np.unique(
            np.frombuffer(hashes, "<i8"), return_index=True, return_inverse=True
        )
        self._stem_of_term, self._stem_of_part, self._stem_of_inner = np.split(
            columns, [len(terms), len(terms) + len(parts)]
        )
        names = names.gather(firsts)
        self._names, self._zipf = names.to_numpy(), zipf_of(names)

    def features(self, tokens: np.ndarray) -> Features:
        """Return the features of a slot with these tokens, which are places among the spellings."""
        uses = np.bincount(tokens)
        spelled = np.flatnonzero(uses)
        terms, own_term = np.unique(self._term_of_spelling[spelled], return_inverse=True)
        # A hashtag is split where its commonest mixed-case spelling shows the words.
        mixed = np.flatnonzero(self._shows_parts[spelled])
        mixed = mixed[np.argsort(uses[spelled[mixed]], kind="stable")]
        commonest = np.full(len(terms), -1)
        commonest[own_term[mixed]] = spelled[mixed]
        parts = np.flatnonzero(np.isin(self._spelling_of_part, commonest))
        hashtags = np.searchsorted(terms, self._term_of_spelling[self._spelling_of_part[parts]])

        inner = np.flatnonzero(np.isin(self._compounds, terms))
        compounds = np.searchsorted(terms, self._compounds[inner])

        rows = np.concatenate([np.arange(len(terms)), hashtags, compounds])
        found = self._stem_of_term[terms], self._stem_of_part[parts], self._stem_of_inner[inner]
        used, columns = np.unique(np.concatenate(found), return_inverse=True)
        of_terms = sparse.csr_array(
            (np.ones(len(rows), np.int32), (rows, columns)), (len(terms), len(used))
        )
        names, zipf = self._names[used].tolist(), self._zipf[used]
        return Features(self._keys[used], of_terms, columns[: len(terms)], names, zipf)


def _hashtag_parts(
    spellings: pl.Series, shows_parts: np.ndarray, unwanted: list[str]
) -> tuple[np.ndarray, pl.Series]:
    """Return the words inside the marked spellings, and the place of each one's spelling."""
    spaced = spellings.filter(shows_parts).str.replace_all(r"(\p{Lu}\p{Ll})", " $1")
    lists = spaced.str.extract_all(_PART_OF_HASHTAG)
    owners = np.repeat(np.flatnonzero(shows_parts), lists.list.len().to_numpy())
    parts = lists.explode().drop_nulls().str.to_lowercase()
    keep = ((parts.str.len_chars() > 2) & ~parts.is_in(unwanted)).to_numpy()
    keep = keep & ~is_always_stopword(parts)
    return owners[keep], parts.filter(keep)
