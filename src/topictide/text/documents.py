"""A slot's posts as the documents that a run's settings ask for."""

import dataclasses
import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from topictide.records import SENTIMENTS, SlotPosts, flattened
from topictide.settings import Settings, preset_of
from topictide.text.boilerplate import ENOUGH_TEXTS, trim_slots
from topictide.text.corpus import Corpus, SlotTerms
from topictide.text.counts import count_slots, count_terms, numbered
from topictide.text.sentiment.classifier import classifier
from topictide.text.stopwords import is_always_stopword
from topictide.text.words import terms_of, to_terms, unescape

# Punctuation stays, since it parts words and marks those that were cut off.
_NOT_ENGLISH = re.compile("[^\x00-\x7f\xa0\u2000-\u206f]+")


def slot_terms(
    posts: SlotPosts, settings: Settings, earlier: Sequence[SlotPosts] = ()
) -> SlotTerms:
    """`earlier` has the window's other slots, oldest first, which help to find boilerplate."""
    return terms_of_slots([[*earlier, posts]], settings)[0]


def terms_of_slots(windows: Sequence[Sequence[SlotPosts]], settings: Settings) -> list[SlotTerms]:
    """Return `slot_terms` of each window's last slot. Small slots are far quicker together."""
    texts = [window[-1].full_texts for window in windows]
    if preset_of(settings).english_with_stopwords:
        slots = [_as_in_the_paper(own, settings) for own in texts]
    elif preset_of(settings).keeps_boilerplate:
        slots = count_slots(texts, settings.stopwords)
    else:
        slots = _without_boilerplate(texts, windows, settings)
    return [
        _with_options(window[-1], own, slot, settings)
        for window, own, slot in zip(windows, texts, slots, strict=True)
    ]


def _with_options(
    posts: SlotPosts, texts: list[str], slot: SlotTerms, settings: Settings
) -> SlotTerms:
    if settings.sentiment:
        firsts = np.unique(slot.text_of_post, return_index=True)[1]
        labels = classifier(settings.sentiment_model).classify(
            [texts[at] for at in firsts.tolist()]
        )
        slot = _split_by_sentiment(slot, labels[slot.text_of_post])
    if settings.complete_tags:
        slot = dataclasses.replace(slot, hashtags=_hashtags(posts, slot, settings))
    return slot


def every_term(texts: list[str], settings: Settings) -> dict[str, int]:
    """Count all that a slot may have taken as terms of these texts, boilerplate or not."""
    if preset_of(settings).english_with_stopwords:
        texts = [_NOT_ENGLISH.sub("", unescape(each)) for each in texts]
    slot = count_terms(texts, keep_function_words=True)
    tokens = slot.copies @ slot.corpus.counts()
    return dict(zip(slot.corpus.vocabulary, tokens.tolist(), strict=True))


def document_texts(posts: SlotPosts, slot: SlotTerms) -> list[str]:
    """Return the text of each document's first post, without boilerplate."""
    texts = posts.full_texts
    firsts = np.unique(slot.document_of_post, return_index=True)[1].tolist()
    return [slot.trimmed.get(int(slot.text_of_post[post]), texts[post]) for post in firsts]


def _without_boilerplate(
    texts: list[list[str]], windows: Sequence[Sequence[SlotPosts]], settings: Settings
) -> list[SlotTerms]:
    numberings = [numbered(own) for own in texts]
    borrowed = [
        [text for posts in window[:-1] if len(places) < ENOUGH_TEXTS for text in posts.full_texts]
        for window, (places, _) in zip(windows, numberings, strict=True)
    ]
    trims = list(zip(numberings, trim_slots(list(zip(texts, borrowed, strict=True))), strict=True))
    rests = [[found.texts.get(text, text) for text in places] for (places, _), found in trims]
    return [
        dataclasses.replace(
            slot,
            document_of_post=slot.document_of_post[text_of_post],
            text_of_post=text_of_post,
            boilerplate=found.boilerplate,
            trimmed={places[text]: rest for text, rest in found.texts.items()},
        )
        for slot, ((places, text_of_post), found) in zip(
            count_slots(rests, settings.stopwords), trims, strict=True
        )
    ]


def _as_in_the_paper(texts: list[str], settings: Settings) -> SlotTerms:
    places, text_of_post = numbered(texts)
    english = [_NOT_ENGLISH.sub("", unescape(each)) for each in places]
    slot = count_terms(english, settings.stopwords, keep_function_words=True)
    # Stop words are for the paper's LDA. A chain that saw them would be about "you, it, to, me".
    is_content = ~is_always_stopword(pl.Series(slot.corpus.vocabulary, dtype=pl.String))
    of_terms = slot.features.of_terms.multiply(is_content[:, None]).tocsr()
    of_terms.eliminate_zeros()
    features = dataclasses.replace(slot.features, of_terms=of_terms)
    # A post of nothing else is empty, or its copies would make a chain without a feature.
    corpus, is_usable = slot.corpus, slot.corpus.counts() @ is_content > 0
    offsets = np.append(0, np.cumsum(corpus.lengths * is_usable))
    corpus = Corpus(corpus.vocabulary, corpus.tokens[np.repeat(is_usable, corpus.lengths)], offsets)
    return SlotTerms(corpus, features, slot.document_of_post[text_of_post], text_of_post)


def _split_by_sentiment(slot: SlotTerms, sentiment_of_post: np.ndarray) -> SlotTerms:
    """Stop words and emoticons are no terms, so "good" and "not good" began as one document."""
    documents, sentiment, places = by_sentiment(slot.document_of_post, sentiment_of_post)
    return dataclasses.replace(
        slot, corpus=slot.corpus.select(documents), document_of_post=places, sentiment=sentiment
    )


def by_sentiment(
    documents: np.ndarray, sentiment: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the distinct pairs, as documents and their sentiment, and where each pair went."""
    pairs, places = np.unique(documents * len(SENTIMENTS) + sentiment, return_inverse=True)
    return pairs // len(SENTIMENTS), pairs % len(SENTIMENTS), places


def _hashtags(posts: SlotPosts, slot: SlotTerms, settings: Settings) -> Corpus:
    """Return the hashtags of each document's posts, spelled as terms."""
    owners, tags = flattened(posts.hashtags)
    unwanted = ["", *terms_of(", ".join(settings.stopwords))]
    terms = to_terms(pl.Series(tags, dtype=pl.String).str.normalize("NFKC"))
    found = (
        pl.DataFrame({"document": slot.document_of_post[owners], "term": terms})
        .filter(~pl.col("term").is_in(unwanted))
        .unique()
        .sort("document", "term")
    )
    vocabulary = found["term"].unique().sort()
    return Corpus(
        vocabulary.to_list(),
        vocabulary.search_sorted(found["term"]).to_numpy().astype(np.int32),
        np.searchsorted(found["document"].to_numpy(), np.arange(len(slot.corpus) + 1)),
    )
