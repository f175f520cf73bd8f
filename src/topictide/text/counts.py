"""A slot's texts as arrays of term ids, and a window's as one corpus."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from scipy import sparse

from topictide.text.corpus import Corpus, SlotTerms
from topictide.text.features import find_features
from topictide.text.stopwords import is_stopword
from topictide.text.words import split_words, terms_of, to_terms

MAX_TERMS_PER_POST = 2_000
MAX_CHARACTERS_PER_POST = 50_000  # more than enough to reach the cap on terms
_CHARACTERS_PER_BATCH = 4_000_000


def count_terms(
    texts: Sequence[str], stopwords: Sequence[str] = (), *, keep_function_words: bool = False
) -> SlotTerms:
    """Turn one slot's texts into documents: one for each distinct sequence of terms."""
    places, text_of_post = numbered(texts)
    unwanted = ["", *(terms_of(" ".join(stopwords)) if stopwords else [])]
    batches = [_tokenize(batch, unwanted, keep_function_words) for batch in _batches(list(places))]
    corpus, document_of_text = distinct(join([corpus for corpus, _ in batches]))
    features = find_features(corpus.vocabulary, pl.concat(words for _, words in batches), unwanted)
    return SlotTerms(corpus, features, document_of_text[text_of_post], text_of_post)


def numbered(texts: Sequence[str]) -> tuple[dict[str, int], np.ndarray]:
    """Number the distinct texts in order of appearance. Return them, and each text's number."""
    places: dict[str, int] = {}
    return places, np.array([places.setdefault(text, len(places)) for text in texts], np.int32)


def term_matrix(texts: list[str]) -> sparse.csr_array:
    """Return the texts x terms counts, a row for every text."""
    return join([_tokenize(batch, [""], False)[0] for batch in _batches(texts)]).counts()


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


def _tokenize(
    texts: list[str], unwanted: list[str], keep_function_words: bool
) -> tuple[Corpus, pl.DataFrame]:
    """Return the texts' terms, and how often each was spelled in each way."""
    words = split_words(texts)
    text_of_token = np.repeat(np.arange(len(texts)), words.list.len().to_numpy())
    spellings, spelled = _encode(words.explode().drop_nulls())
    terms = to_terms(spellings)
    vocabulary, term_of_spelling = _encode(terms)
    tokens = term_of_spelling[spelled]
    keep = ~vocabulary.is_in(unwanted).to_numpy()[tokens]
    if not keep_function_words:
        keep &= ~is_stopword(vocabulary, tokens, text_of_token)
    tokens, text_of_token = tokens[keep], text_of_token[keep]
    starts = np.searchsorted(text_of_token, np.arange(len(texts) + 1))
    within_cap = np.arange(len(tokens)) - starts[text_of_token] < MAX_TERMS_PER_POST
    uses = np.bincount(spelled[keep], minlength=len(spellings))
    return (
        Corpus(vocabulary.to_list(), tokens, starts).keeping(within_cap),
        pl.DataFrame({"spelling": spellings, "term": terms, "uses": uses}),
    )


def _encode(words: pl.Series) -> tuple[pl.Series, np.ndarray]:
    """Return the sorted distinct words, and each word's place among them."""
    vocabulary = words.unique().sort()
    places = words.cast(pl.Enum(vocabulary)).to_physical() if len(words) else pl.Series([])
    return vocabulary, places.to_numpy().astype(np.int32)


def join(corpora: Sequence[Corpus]) -> Corpus:
    """Put corpora one after another, over one sorted vocabulary."""
    if len(corpora) == 1:
        return corpora[0]
    terms = [pl.Series(corpus.vocabulary, dtype=pl.String) for corpus in corpora]
    vocabulary, places = _encode(pl.concat(terms))
    firsts = np.cumsum([0, *map(len, terms)])
    tokens = [places[first + c.tokens] for first, c in zip(firsts, corpora, strict=False)]
    lengths = np.concatenate([[0], *(corpus.lengths for corpus in corpora)])
    return Corpus(vocabulary.to_list(), np.concatenate(tokens), np.cumsum(lengths))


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
