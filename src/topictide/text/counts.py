"""A slot's texts as arrays of term ids, and a window's as one corpus."""

import hashlib
from collections.abc import Sequence

import numpy as np
import polars as pl

from topictide.corpus import Corpus, SlotTerms
from topictide.text.stopwords import is_stopword
from topictide.text.words import split_words, to_terms

MAX_TERMS_PER_POST = 2_000
_MAX_CHARACTERS_PER_POST = 50_000  # more than enough to reach the cap on terms
_CHARACTERS_PER_BATCH = 4_000_000


def count_terms(texts: Sequence[str], stopwords: Sequence[str] = ()) -> SlotTerms:
    """Turn one slot's texts into documents: one for each distinct sequence of terms."""
    places: dict[str, int] = {}
    text_of_post = np.array([places.setdefault(text, len(places)) for text in texts], np.int32)
    extra = to_terms(split_words([" ".join(stopwords)]).explode()) if stopwords else None
    corpus = join([_tokenize(batch, extra) for batch in _batches(list(places))])
    corpus, document_of_text = distinct(corpus)
    return SlotTerms(corpus, document_of_text[text_of_post], text_of_post)


def _batches(texts: list[str]) -> list[list[str]]:
    batches: list[list[str]] = [[]]
    size = 0
    for text in texts:
        if size > _CHARACTERS_PER_BATCH:
            batches.append([])
            size = 0
        batches[-1].append(text[:_MAX_CHARACTERS_PER_POST])
        size += len(batches[-1][-1])
    return batches


def _tokenize(texts: list[str], extra_stopwords: pl.Series | None) -> Corpus:
    words = split_words(texts)
    text_of_token = np.repeat(np.arange(len(texts)), words.list.len().to_numpy())
    spellings, tokens = _encode(words.explode().drop_nulls())
    vocabulary, term_of_spelling = _encode(to_terms(spellings).fill_null(""))
    tokens = term_of_spelling[tokens]
    unwanted = vocabulary == ""
    if extra_stopwords is not None:
        unwanted |= vocabulary.is_in(extra_stopwords.drop_nulls().to_list())
    keep = ~(unwanted.to_numpy()[tokens] | is_stopword(vocabulary, tokens, text_of_token))
    tokens, text_of_token = tokens[keep], text_of_token[keep]
    starts = np.searchsorted(text_of_token, np.arange(len(texts) + 1))
    corpus = Corpus(vocabulary.to_list(), tokens, starts)
    return corpus.keeping(np.arange(len(tokens)) - starts[text_of_token] < MAX_TERMS_PER_POST)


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
    return [data[start:end] for start, end in zip(edges, edges[1:], strict=False)]
