"""A slot's texts as arrays of term ids, and a window's as one corpus."""

import hashlib
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
import polars as pl
from scipy import sparse

from topictide.text.corpus import Corpus, SlotTerms
from topictide.text.features import Glossary
from topictide.text.stopwords import is_among, is_stopword
from topictide.text.words import split_words, terms_of, to_terms

MAX_TERMS_PER_POST = 2_000
MAX_CHARACTERS_PER_POST = 50_000  # more than enough to reach the cap on terms
_CHARACTERS_PER_BATCH = 4_000_000


def count_terms(
    texts: Sequence[str], stopwords: Sequence[str] = (), *, keep_function_words: bool = False
) -> SlotTerms:
    """Turn one slot's texts into documents: one for each distinct sequence of terms."""
    return count_slots([texts], stopwords, keep_function_words=keep_function_words)[0]


def count_slots(
    slots: Sequence[Sequence[str]], stopwords: Sequence[str], *, keep_function_words: bool = False
) -> list[SlotTerms]:
    """Count each slot as if alone. Together is quicker: a pattern takes 20 ms to warm up."""
    numberings = [numbered(texts) for texts in slots]
    unwanted = ["", *(terms_of(", ".join(stopwords)) if stopwords else [])]
    texts = [text for places, _ in numberings for text in places]
    spelled = join([_tokenize(batch, unwanted, keep_function_words) for batch in _batches(texts)])
    spellings, terms, term_of_spelling = _spellings_and_terms(spelled)
    glossary, vocabulary = Glossary(spellings, terms, term_of_spelling, unwanted), terms.to_list()
    counted, first = [], 0
    for places, text_of_post in numberings:
        own = spelled.select(np.arange(first, first := first + len(places)))
        corpus = Corpus(vocabulary, term_of_spelling[own.tokens], own.offsets)
        corpus, document_of_text = distinct(corpus.masked(np.ones(len(own.tokens), bool)))
        features = glossary.features(own.tokens)
        counted.append(SlotTerms(corpus, features, document_of_text[text_of_post], text_of_post))
    return counted


def numbered(texts: Sequence[str]) -> tuple[dict[str, int], np.ndarray]:
    """Number the distinct texts in order of appearance. Return them, and each text's number."""
    places: dict[str, int] = {}
    return places, np.array([places.setdefault(text, len(places)) for text in texts], np.int32)


def term_matrix(texts: list[str]) -> sparse.csr_array:
    """Return the texts x terms counts, a row for every text."""
    spelled = join([_tokenize(batch, [""], False) for batch in _batches(texts)])
    _, terms, term_of_spelling = _spellings_and_terms(spelled)
    return Corpus(terms.to_list(), term_of_spelling[spelled.tokens], spelled.offsets).counts()


def _batches(texts: list[str]) -> list[list[str]]:
    batches: list[list[str]] = [[]]
    size = 0
    for text in texts:
        if size > _CHARACTERS_PER_BATCH:
            batches.append([])
            size = 0
        batches[-1].append(text[:MAX_CHARACTERS_PER_POST])
        size += len(batches[-1][-1])
    return batches


def _tokenize(texts: list[str], unwanted: list[str], keep_function_words: bool) -> Corpus:
    """Return the words that are terms, as they are spelled."""
    words = split_words(texts)
    text_of_token = np.repeat(np.arange(len(texts)), words.list.len().to_numpy())
    spellings, spelled = _encode(words.explode().drop_nulls())
    terms = to_terms(spellings)
    keep = ~is_among(terms, unwanted)[spelled]
    if not keep_function_words:
        keep &= ~is_stopword(terms, spelled, text_of_token)
    spelled, text_of_token = spelled[keep], text_of_token[keep]
    starts = np.searchsorted(text_of_token, np.arange(len(texts) + 1))
    within_cap = np.arange(len(spelled)) - starts[text_of_token] < MAX_TERMS_PER_POST
    return Corpus(spellings.to_list(), spelled, starts).masked(within_cap)


def _spellings_and_terms(spelled: Corpus) -> tuple[pl.Series, pl.Series, np.ndarray]:
    """Return its spellings, their distinct terms, and each spelling's place among those."""
    spellings = pl.Series(spelled.vocabulary, dtype=pl.String)
    return spellings, *_encode(to_terms(spellings))


def _encode(words: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """Return the sorted distinct words, and each word's place among them."""
    vocabulary = words.unique().sort()
    places = words.cast(pl.Enum(vocabulary)).to_physical() if len(words) else pl.Series([])
    return vocabulary, places.to_numpy().astype(np.int32)


def join(corpora: Sequence[Corpus]) -> Corpus:
    """Put corpora one after another, over one sorted vocabulary."""
    if len(corpora) == 1:
        return corpora[0]
    # Each vocabulary is sorted, so this sort is only a merge.
    vocabulary = sorted(dict.fromkeys(chain.from_iterable(c.vocabulary for c in corpora)))
    place_of = dict(zip(vocabulary, range(len(vocabulary)), strict=True)).__getitem__
    tokens = [np.fromiter(map(place_of, c.vocabulary), np.int32)[c.tokens] for c in corpora]
    lengths = np.concatenate([[0], *(corpus.lengths for corpus in corpora)])
    return Corpus(vocabulary, np.concatenate(tokens), np.cumsum(lengths))


def distinct(corpus: Corpus) -> tuple[Corpus, np.ndarray]:
    """Return the first copy of each document, and where every document went."""
    places: dict[bytes, int] = {}
    moved = np.array([places.setdefault(key, len(places)) for key in _keys(corpus)], np.int32)
    return corpus.select(np.unique(moved, return_index=True)[1]), moved


def sample(corpus: Corpus, size: int) -> Corpus:
    """Choose at most `size` documents by a hash of their terms, whatever their order."""
    if len(corpus) <= size:
        return corpus
    hashes = [hashlib.blake2b(key, digest_size=8).digest() for key in _keys(corpus)]
    return corpus.select(np.sort(np.argsort(np.frombuffer(b"".join(hashes), "<u8"))[:size]))


def _keys(corpus: Corpus) -> list[bytes]:
    data = corpus.tokens.tobytes()
    edges = (corpus.offsets * corpus.tokens.itemsize).tolist()
    return [data[start:end] for start, end in pairwise(edges)]
