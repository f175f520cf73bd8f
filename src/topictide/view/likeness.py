"""What some posts have in common, and how much of it every other post has."""

from typing import NamedTuple

import numpy as np

from topictide.store.edits import Profile
from topictide.store.session import Session
from topictide.text.standalone import standalone_terms, stem_matrix

_MOST_POSTS = 3_000  # of a group are read
_BACKGROUND = 10_000  # posts stand for the run
_STEMS = 60
_PADDING = 2  # stems are added to a text's length, so that the shortest don't win on one word


class Contrast(NamedTuple):
    """For each stem, the share of a group's posts that have it, and the share of the others."""

    stems: list[str]
    terms: list[str]  # the commonest form of each
    inside: np.ndarray
    outside: np.ndarray  # never 0
    is_outside: np.ndarray  # it was seen there

    def profile(self) -> Profile:
        lift = np.log(np.maximum(self.inside / self.outside, 1))
        weights = (lift * np.sqrt(self.inside)).round(4)
        best = np.argsort(-weights, kind="stable")[:_STEMS]
        return Profile({self.stems[at]: float(weights[at]) for at in best if weights[at] > 0})


def contrast(session: Session, keys: list[int]) -> Contrast:
    group = set(keys)
    own = keys[:: len(keys) // _MOST_POSTS + 1]
    others = [key for key in session.texts.spaced(_BACKGROUND) if key not in group]
    texts = session.texts.of(own + others)
    slot = standalone_terms([texts[key][1] for key in own + others])
    found, stems = stem_matrix(slot)
    inside, outside = found[: len(own)].sum(axis=0), found[len(own) :].sum(axis=0)
    terms, uses = list(stems), np.bincount(slot.corpus.tokens)
    for term in np.argsort(uses, kind="stable").tolist():
        terms[slot.features.stem_of_term[term]] = slot.corpus.vocabulary[term]
    shares = inside / (len(own) + 1), (outside + 0.5) / (len(others) + 1)
    return Contrast(stems, terms, *shares, outside > 0)


def scores(profile: Profile, texts: list[str]) -> np.ndarray:
    found, stems = stem_matrix(standalone_terms(texts))
    weights = np.array([profile.weights.get(stem, 0.0) for stem in stems])
    # Rounded, since the order of a sum depends on the other texts.
    return ((found @ weights).round(4) / np.sqrt(np.diff(found.indptr) + _PADDING)).round(4)


def of_every_post(session: Session, profile: Profile) -> tuple[np.ndarray, np.ndarray]:
    """Return the keys of all posts, in order, and their scores."""
    pieces = [(keys, scores(profile, texts)) for keys, texts in session.texts.after(0)]
    keys, found = zip(*pieces, strict=True)
    return np.concatenate(keys), np.concatenate(found)
