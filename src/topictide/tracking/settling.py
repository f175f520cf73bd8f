"""Decide the stories again with the whole run in view, so that one rule counts all their slots.

The live chains are the seeds. Every document then goes to the story whose anchors it bears most,
whatever its time, and the anchors are weighed again. Time counts only as far as a story is bursty
when its documents are chosen without regard to time: so a steady subject is given no trend.

Which chains a steady subject had is an accident of the order of its posts. So once the bursty
stories are known, the other documents start again, from a word each.
"""

import dataclasses
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from scipy import sparse

from topictide.tracking import rows
from topictide.tracking.anchors import Choices, Scorer, anchors
from topictide.tracking.candidates import totals
from topictide.tracking.centroids import NO_CENTROIDS, Centroids, Vectors
from topictide.tracking.documents import Documents
from topictide.tracking.parameters import Parameters
from topictide.tracking.rows import Rows
from topictide.tracking.sample import Sample

SEEDED = 2**40  # plus a number, for a story that grew from a word and has no id yet
_AT_ONCE = 1_000  # documents that are compared with every story's centroid
_NONE = np.empty(0, np.int64)
_NOTHING = Documents(0, _NONE, _NONE, rows.no_rows(), _NONE, _NONE, np.empty((0, 0), np.int8))


@dataclasses.dataclass(frozen=True)
class Profiles:
    """All that is needed to give a document its story."""

    stories: np.ndarray  # their ids. Parts that only their embeddings have joined share one
    keys: np.ndarray  # sorted
    anchors: Rows  # stories x keys
    burstiness: np.ndarray  # of each story, from 0 for a steady one to 1
    shares: np.ndarray  # of the documents
    slots: np.ndarray  # sorted
    presence: Rows  # slots x stories: the story's share there over its mean share, up to 1
    seeds: np.ndarray  # the sorted chains that a story grew from,
    story_of_seed: np.ndarray  # and its place in `stories`
    centroids: Centroids

    def of(self, ids: Mapping[int, int]) -> "Profiles":
        """Give stories these ids. Leave the others without anchors, and so without documents."""
        stories = np.array([ids.get(story, -1) for story in self.stories.tolist()], np.int64)
        kept = self.anchors.masked(np.repeat(stories > 0, self.anchors.lengths))
        centroids = self.centroids
        if len(centroids.usual):
            centroids = centroids._replace(
                usual=np.where(stories > 0, centroids.usual, np.float32(1))
            )
        return dataclasses.replace(self, stories=stories, anchors=kept, centroids=centroids)

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays: dict[str, np.ndarray] = {}
        for name, value in vars(self).items():
            parts = value._asdict() if isinstance(value, Rows | Centroids) else {"": value}
            arrays |= {f"{name}.{part}": array for part, array in parts.items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Profiles":
        def part(name: str) -> Rows | Centroids | np.ndarray:
            if f"{name}." in arrays:
                return arrays[f"{name}."]
            kind = Centroids if name == "centroids" else Rows
            return kind(*(arrays[f"{name}.{each}"] for each in kind._fields))

        return cls(*(part(field.name) for field in dataclasses.fields(cls)))  # type: ignore[arg-type]


class Assigner:
    def __init__(self, profiles: Profiles, p: Parameters) -> None:
        self._profiles, self._sticky = profiles, p.sticky
        self._scorer = Scorer(profiles.anchors, np.ones(len(profiles.keys) + 1, bool), p)

    def assign(self, documents: Documents) -> Choices:
        """Return each document's story by its id. In a new slot, an event lasts with its chain."""
        of = self._profiles
        seeds = np.searchsorted(of.seeds, documents.chains)
        is_seeded = np.append(of.seeds, 0)[seeds] == documents.chains
        homes = np.where(is_seeded, np.append(of.story_of_seed, -1)[seeds], -1)
        presence = np.zeros(len(of.stories))
        there = of.presence.select(np.flatnonzero(of.slots <= documents.slot)[-1:])
        presence[there.columns] = there.values
        if documents.slot not in of.slots:
            presence[homes[homes >= 0]] = 1
        own = documents.among(of.keys), documents.vectors, homes
        found = _in_time(self._scorer, of.centroids, *own, presence, of.burstiness, self._sticky)
        return Choices(np.append(of.stories, -1)[found.group], found.fit)

    def news(
        self, chains: np.ndarray, stories: np.ndarray, copies: np.ndarray, fewest: int
    ) -> list[int]:
        """Return those of a new slot's chains that are stories of their own.

        Such a chain is large enough, and is not merely the usual posts of a settled story.
        """
        shares = defaultdict[int, float](float)
        for id, share in zip(self._profiles.stories.tolist(), self._profiles.shares, strict=True):
            shares[id] += share * (id > 0)
        ids, places, sizes = np.unique(stories, return_inverse=True, return_counts=True)
        usual = np.array([shares[id] for id in ids.tolist()]) * len(stories)
        is_usual = (sizes < 2 * usual)[places]
        ids, places = np.unique(chains, return_inverse=True)
        posts, usual_posts = np.bincount(places, copies), np.bincount(places, copies * is_usual)
        return ids[(ids > 0) & (posts >= fewest) & (2 * usual_posts < posts)].tolist()


def _in_time(
    scorer: Scorer,
    centroids: Centroids,
    words: Rows,
    vectors: np.ndarray,
    homes: np.ndarray,
    presence: np.ndarray,
    burstiness: np.ndarray,
    sticky: float,
) -> Choices:
    """As far as a story is bursty, it keeps to its own slots, and keeps its live documents."""
    by_story = sticky * burstiness, 1 - burstiness * (1 - presence)
    if not len(centroids.mean) or not len(homes):
        return scorer.best(words, homes, *by_story)
    batches = np.array_split(np.arange(len(homes)), len(homes) // _AT_ONCE + 1)
    found = [
        scorer.best(words.select(own), homes[own], *by_story, centroids.leanings(vectors[own]))
        for own in batches
    ]
    return Choices(*map(np.concatenate, zip(*found, strict=True)))


def fit(slots: list[Documents], fewest: int, p: Parameters) -> Profiles:
    """Find the stories that have `fewest` posts of these slots, which are in time order."""
    filled = slots or [_NOTHING]
    sample, vectors, centroids = Sample(filled, p), Vectors(filled, p), NO_CENTROIDS
    seeds, groups = np.unique(np.append(sample.chains, -1), return_inverse=True)
    seeds, groups = seeds[1:], groups[:-1] - 1
    stories, of_seed, seed_of = seeds, np.arange(len(seeds)), groups
    before = groups
    for done in range(p.rounds + 1):
        posts = totals(groups, sample.copies, len(stories))
        # A thin subject is born many times. Its small chains get the first rounds to gather.
        is_kept = posts >= (fewest if 2 * done >= p.rounds else 2)
        places = np.append(np.where(is_kept, is_kept.cumsum() - 1, -1), -1)
        stories, of_seed, groups = stories[is_kept], places[of_seed], places[groups]
        counts, sizes = sample.pooled(groups, len(stories))
        weights = anchors(counts, sizes, sample.features, sample.weights.sum(), p)
        scorer = Scorer(weights, np.ones(len(sample.features), bool), p)
        blind = scorer.best(sample.words, np.full(len(groups), -1), 0).group
        presence, burstiness = sample.courses(blind, len(stories))
        if 2 * done >= p.rounds:  # Before that there are too many small groups to compare with.
            centroids = vectors.centroids(groups, len(stories))
        if done == p.rounds:
            break
        if done == p.rounds // 3:
            is_steady = (2 * burstiness < 1) | (posts[is_kept] < fewest)
            is_steady = np.append(
                is_steady | sample.drop_notices(groups, counts, sizes, scorer), True
            )
            before = groups
            groups, words = sample.seeded(groups, is_steady[groups], sizes)
            stories = np.append(stories, SEEDED + words % SEEDED)
            of_seed = np.where(is_steady[of_seed], -1, of_seed)
            continue
        homes = np.append(of_seed, -1)[seed_of]
        groups = _assigned(sample, scorer, centroids, homes, presence, burstiness, p.sticky)
        if done < p.rounds - 1:
            mixing = sample.mixing(groups, scorer, before, stories >= SEEDED)
            moves = np.append(sample.joins(counts, sizes, presence, burstiness, mixing), -1)
            stories, of_seed, groups = (
                _leaders(stories, sizes, moves),
                moves[of_seed],
                moves[groups],
            )
        else:  # No join follows, which would undo it.
            words = sample.parted(groups, weights)
            of_seed = np.where(np.isin(of_seed, groups[words != 0]), -1, of_seed)
            keys, places = np.unique(words[words != 0], return_inverse=True)
            groups[words != 0] = len(stories) + places
            stories = np.append(stories, 2 * SEEDED + (keys % SEEDED).astype(int))
    moves = vectors.joins(groups, burstiness)
    used = weights.used(len(sample.features))
    return Profiles(
        _leaders(stories, sizes, moves)[moves],
        sample.features["key"][used],
        weights.narrowed(used),
        burstiness,
        sizes / max(sample.weights.sum(), 1),
        np.array([slot.slot for slot in slots], np.int64),
        rows.from_matrix(presence),
        seeds[of_seed >= 0],
        of_seed[of_seed >= 0],
        centroids,
    )


def _leaders(stories: np.ndarray, sizes: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """Return the id of the largest of each new group's stories."""
    order, ids = np.lexsort((-stories, sizes)), np.zeros(moves.max(initial=-1) + 1, int)
    ids[moves[order]] = stories[order]
    return ids


def _assigned(
    sample: Sample,
    scorer: Scorer,
    centroids: Centroids,
    homes: np.ndarray,
    presence: sparse.csr_array,
    burstiness: np.ndarray,
    sticky: float,
) -> np.ndarray:
    groups, first = [], 0
    for place, words in enumerate(sample.slots):
        there, own = np.zeros(len(burstiness)), slice(*presence.indptr[place : place + 2])
        there[presence.indices[own]] = presence.data[own]
        own_homes = homes[first : (first := first + len(words.lengths))]
        documents = words, sample.vectors[place], own_homes
        groups.append(_in_time(scorer, centroids, *documents, there, burstiness, sticky).group)
    return np.concatenate(groups)
