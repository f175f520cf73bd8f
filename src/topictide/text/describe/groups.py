"""What each chain and strand is about in one slot: its terms, its headline and typical posts."""

import dataclasses
from itertools import pairwise

import numpy as np
from scipy import sparse

from topictide.matrices import row_of_entries, top_columns, with_values
from topictide.records import KEYWORDS
from topictide.text.describe.examples import FrontPage, Lines, Shortlists
from topictide.text.describe.vectors import Vectors, values_at

TOP_TERMS = 20
_LEAST_CONTRAST = 0.02  # of its weight stays with a term that the whole chain shares


@dataclasses.dataclass(frozen=True)
class Descriptions:
    """Of groups 0, 1, ..."""

    top_terms: sparse.csr_array  # their weights, heaviest first
    keywords: list[list[str]]
    headlines: list[str]
    typical: list[list[int]]  # posts, by their place in the slot; the first is behind the headline


def describe_chains(
    vectors: Vectors, lines: Lines, chains: np.ndarray, *, on_one_page: bool = True
) -> tuple[Descriptions, np.ndarray]:
    """Also say from 0 to 1 how typical each document is of its chain."""
    sums = vectors.sums(chains)
    typicality = vectors.typicality(sums, chains)
    top_terms = top_columns(vectors.shares(sums), TOP_TERMS)
    lists = Shortlists(vectors, vectors.merit(top_terms, typicality, chains), chains)
    # Of two chains that want one headline, the larger gets it.
    by_size = np.argsort(-np.bincount(chains + 1, vectors.copies)[1:], kind="stable")
    keywords = _keywords(vectors, top_terms)
    page = FrontPage() if on_one_page else None
    headlines, leads = lists.headlines(lines, by_size, page, keywords)
    return _described(top_terms, keywords, headlines, lists.varied(leads)), typicality


def describe_strands(
    vectors: Vectors, lines: Lines, strands: np.ndarray, chains: np.ndarray
) -> Descriptions:
    """Describe each strand by what sets it apart from the rest of its chain."""
    sums = vectors.sums(strands)
    shares = vectors.shares(sums)
    contrast = _contrast(vectors, shares, sums, strands, chains)
    top_terms = top_columns(with_values(shares, shares.data * contrast), KEYWORDS)
    merit = vectors.merit(top_terms, vectors.typicality(sums, strands), strands)
    lists = Shortlists(vectors, merit, strands)
    keywords = _keywords(vectors, top_terms)
    headlines, leads = lists.headlines(lines, np.arange(sums.shape[0]), None, keywords)
    return _described(top_terms, keywords, headlines, lists.posts[leads, None].tolist())


def _contrast(
    vectors: Vectors,
    terms: sparse.csr_array,
    sums: sparse.csr_array,
    strands: np.ndarray,
    chains: np.ndarray,
) -> np.ndarray:
    """Say from 0 to 1 how much commoner each of a strand's terms is there than in its chain."""
    chain_of_strand = np.zeros(sums.shape[0], int)
    chain_of_strand[strands[strands >= 0]] = chains[strands >= 0]
    rows, stems = row_of_entries(terms), vectors.stem_of_term[terms.indices]
    inside = values_at(vectors.by_stem(sums), rows, stems)
    in_chain = values_at(vectors.by_stem(vectors.sums(chains)), chain_of_strand[rows], stems)
    size = np.bincount(strands + 1, vectors.popularity)[1:]
    rest = np.bincount(chains + 1, vectors.popularity)[1:][chain_of_strand] - size
    # A few other posts must not rob a strand that is most of its chain of the chain's own words.
    outside = (in_chain - inside) * (size / np.maximum(rest, size))[rows]
    return np.maximum(1 - outside / inside, _LEAST_CONTRAST)


def _keywords(vectors: Vectors, top_terms: sparse.csr_array) -> list[list[str]]:
    terms = vectors.vocabulary[top_terms.indices].tolist()
    return [terms[a : min(a + KEYWORDS, b)] for a, b in pairwise(top_terms.indptr.tolist())]


def _described(
    top_terms: sparse.csr_array,
    keywords: list[list[str]],
    lines: list[str],
    typical: list[list[int]],
) -> Descriptions:
    headlines = [line or " ".join(words) for line, words in zip(lines, keywords, strict=True)]
    return Descriptions(top_terms, keywords, headlines, typical)
