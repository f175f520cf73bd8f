"""Decide the stories again with the whole run in view, so that one rule counts all their slots.

The live chains are the seeds. Every document then goes to the story whose anchors it bears most,
whatever its time, and the anchors are weighed again. Time counts only as far as a story is bursty
when its documents are chosen without regard to time: so a steady subject is given no trend.

Which chains a steady subject had is an accident of the order of its posts. So once the bursty
stories are known, the other documents start again, from a word each.
"""

import dataclasses
from collections.abc import Mapping

import numpy as np
from scipy import sparse

from topictide.tracking import rows
from topictide.tracking.anchors import Choices, Scorer, anchors
from topictide.tracking.candidates import totals
from topictide.tracking.documents import Documents
from topictide.tracking.parameters import Parameters
from topictide.tracking.rows import Rows
from topictide.tracking.sample import Sample

SEEDED = 2**40  # plus a number, for a story that grew from a word and has no id yet
_NONE = np.empty(0, np.int64)
_NOTHING = Documents(0, _NONE, _NONE, rows.no_rows(), _NONE, _NONE)


@dataclasses.dataclass(frozen=True)
class Profiles:
    """All that is needed to give a document its story."""

    stories: np.ndarray  # their ids
    keys: np.ndarray  # sorted
    anchors: Rows  # stories x keys
    burstiness: np.ndarray  # of each story, from 0 for a steady one to 1
    shares: np.ndarray  # of the documents
    slots: np.ndarray  # sorted
    presence: Rows  # slots x stories: the story's share there over its mean share, up to 1
    seeds: np.ndarray  # the sorted chains that a story grew from,
    story_of_seed: np.ndarray  # and its place in `stories`

    def of(self, ids: Mapping[int, int]) -> "Profiles":
        """Give stories these ids. Leave the others without anchors, and so without documents."""
        stories = np.array([ids.get(story, -1) for story in self.stories.tolist()], np.int64)
        kept = self.anchors.masked(np.repeat(stories > 0, self.anchors.lengths))
        return dataclasses.replace(self, stories=stories, anchors=kept)

    def to_arrays(self) -> dict[str, np.ndarray]:
        arrays: dict[str, np.ndarray] = {}
        for name, value in vars(self).items():
            parts = value._asdict() if isinstance(value, Rows) else {"": value}
            arrays |= {f"{name}.{part}": array for part, array in parts.items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Profiles":
        def part(name: str) -> Rows | np.ndarray:
            if f"{name}." in arrays:
                return arrays[f"{name}."]
            return Rows(*(arrays[f"{name}.{each}"] for each in Rows._fields))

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
        words = documents.among(of.keys)
        found = _in_time(self._scorer, words, homes, presence, of.burstiness, self._sticky)
        return Choices(np.append(of.stories, -1)[found.group], found.fit)

    def news(
        self, chains: np.ndarray, stories: np.ndarray, copies: np.ndarray, fewest: int
    ) -> list[int]:
        """Return those of a new slot's chains that are stories of their own.

        Such a chain is large enough, and is not merely the usual posts of a settled story.
        """
        shares = dict(zip(self._profiles.stories.tolist(), self._profiles.shares, strict=True))
        ids, places, sizes = np.unique(stories, return_inverse=True, return_counts=True)
        usual = np.array([shares[id] if id > 0 else 0 for id in ids.tolist()]) * len(stories)
        is_usual = (sizes < 2 * usual)[places]
        ids, places = np.unique(chains, return_inverse=True)
        posts, usual_posts = np.bincount(places, copies), np.bincount(places, copies * is_usual)
        return ids[(ids > 0) & (posts >= fewest) & (2 * usual_posts < posts)].tolist()


def _in_time(
    scorer: Scorer,
    words: Rows,
    homes: np.ndarray,
    presence: np.ndarray,
    burstiness: np.ndarray,
    sticky: float,
) -> Choices:
    """As far as a story is bursty, it keeps to its own slots, and keeps its live documents."""
    return scorer.best(words, homes, sticky * burstiness, 1 - burstiness * (1 - presence))


def fit(slots: list[Documents], fewest: int, p: Parameters) -> Profiles:
    """Find the stories that have `fewest` posts of these slots, which are in time order."""
    sample = Sample(slots or [_NOTHING], p)
    seeds, groups = np.unique(np.append(sample.chains, -1), return_inverse=True)
    seeds, groups = seeds[1:], groups[:-1] - 1
    stories, of_seed, seed_of = seeds, np.arange(len(seeds)), groups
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
        if done == p.rounds:
            break
        if done == p.rounds // 3:
            is_steady = (2 * burstiness < 1) | (posts[is_kept] < fewest)
            is_steady = np.append(
                is_steady | sample.drop_notices(groups, counts, sizes, scorer), True
            )
            groups, words = sample.seeded(groups, is_steady[groups], sizes)
            stories = np.append(stories, SEEDED + words % SEEDED)
            of_seed = np.where(is_steady[of_seed], -1, of_seed)
            continue
        homes = np.append(of_seed, -1)[seed_of]
        groups = _assigned(sample, scorer, homes, presence, burstiness, p.sticky)
        if done < p.rounds - 1:
            moves = np.append(sample.joins(counts, sizes, presence, burstiness), -1)
            leaders = np.lexsort((-stories, sizes))
            ids = np.zeros(moves.max(initial=-1) + 1, int)
            ids[moves[leaders]] = stories[leaders]
            stories, of_seed, groups = ids, moves[of_seed], moves[groups]
    used = weights.used(len(sample.features))
    return Profiles(
        stories,
        sample.features["key"][used],
        weights.narrowed(used),
        burstiness,
        sizes / max(sample.weights.sum(), 1),
        np.array([slot.slot for slot in slots], np.int64),
        rows.from_matrix(presence),
        seeds[of_seed >= 0],
        of_seed[of_seed >= 0],
    )


def _assigned(
    sample: Sample,
    scorer: Scorer,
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
        groups.append(_in_time(scorer, words, own_homes, there, burstiness, sticky).group)
    return np.concatenate(groups)
