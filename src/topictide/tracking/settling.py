"""Decide the stories again with the whole run in view, so that one rule counts all their slots.

The live chains are the seeds. Every document then goes to the story whose anchors it bears most,
whatever its time, and the anchors are weighed again. Time counts only as far as a story is bursty
when its documents are chosen without regard to time: so a steady subject is given no trend.
"""

import dataclasses
from collections.abc import Mapping

import numpy as np
from scipy import sparse

from topictide.matrices import unit_rows, with_values
from topictide.tracking import rows
from topictide.tracking.anchors import Choices, Scorer, anchors
from topictide.tracking.candidates import totals
from topictide.tracking.documents import Documents
from topictide.tracking.linkage import stars
from topictide.tracking.neighbours import nearest
from topictide.tracking.parameters import Parameters
from topictide.tracking.profiles import language_rarity
from topictide.tracking.rows import Rows
from topictide.tracking.state import FEATURE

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

    def of(self, stories: list[int]) -> "Profiles":
        """Leave the other stories without anchors, and so without documents."""
        is_kept = np.isin(self.stories, stories)
        kept = self.anchors.masked(np.repeat(is_kept, self.anchors.lengths))
        return dataclasses.replace(self, stories=np.where(is_kept, self.stories, -1), anchors=kept)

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
    sample = _Sample(slots or [_NOTHING], p)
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
        homes = np.append(of_seed, -1)[seed_of]
        groups = sample.assigned(scorer, homes, presence, burstiness)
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


class _Sample:
    """The documents of all slots, over one vocabulary."""

    def __init__(self, slots: list[Documents], p: Parameters) -> None:
        keys, firsts = np.unique(np.concatenate([s.keys for s in slots]), return_index=True)
        self._slots, self._p = [slot.among(keys) for slot in slots], p
        lengths = np.concatenate([[0], *(words.lengths for words in self._slots)])
        columns = np.concatenate([words.columns for words in self._slots])
        self.words = Rows(lengths.cumsum(), columns, np.ones(len(columns), np.float32))
        self.chains = np.concatenate([slot.chains for slot in slots])
        self.copies = np.concatenate([slot.copies for slot in slots])
        self._places = np.repeat(np.arange(len(slots)), [len(slot.copies) for slot in slots])
        # A much-copied text can be a story by itself, but weighs far less than as many others.
        self.weights = 1.0 + np.log2(self.copies).astype(int)
        values = np.repeat(self.weights, self.words.lengths).astype(np.float32)
        self._weighed = self.words._replace(values=values)
        self.features = np.zeros(len(keys), FEATURE)
        self.features["key"] = keys
        self.features["zipf"] = np.concatenate([slot.zipf for slot in slots])[firsts]
        self.features["chosen"] = np.bincount(columns, values, len(keys))

    def pooled(self, groups: np.ndarray, n_groups: int) -> tuple[Rows, np.ndarray]:
        counts = rows.summed(self._weighed, groups, n_groups, len(self.features))
        return counts, totals(groups, self.weights, n_groups)

    def assigned(
        self, scorer: Scorer, homes: np.ndarray, presence: sparse.csr_array, burstiness: np.ndarray
    ) -> np.ndarray:
        groups, first = [], 0
        for place, words in enumerate(self._slots):
            there, own = np.zeros(len(burstiness)), slice(*presence.indptr[place : place + 2])
            there[presence.indices[own]] = presence.data[own]
            own_homes = homes[first : (first := first + len(words.lengths))]
            found = _in_time(scorer, words, own_homes, there, burstiness, self._p.sticky)
            groups.append(found.group)
        return np.concatenate(groups)

    def courses(self, groups: np.ndarray, n_groups: int) -> tuple[sparse.csr_array, np.ndarray]:
        """Return the groups' presence in each slot, and their burstiness.

        That is what a document's slot gains in log-likelihood, up to 1, when it is foretold by the
        group's other documents and not by the stream's volume.
        """
        n_slots, is_in = len(self._slots), groups >= 0
        places, groups = self._places[is_in], groups[is_in]
        counts = sparse.csr_array((np.ones(len(groups)), (places, groups)), (n_slots, n_groups))
        reach = min(int(self._p.patience), n_slots - 1)
        offsets = np.arange(-reach, reach + 1)
        fading = sparse.diags_array(
            [*self._p.fade ** np.abs(offsets)], offsets=offsets, shape=(n_slots, n_slots)
        )
        near = sparse.csr_array(fading @ counts)
        volume = fading @ np.bincount(self._places, minlength=n_slots) / max(len(self._places), 1)
        sizes = np.bincount(groups, minlength=n_groups)
        expected = np.repeat(volume, np.diff(near.indptr)) * sizes[near.indices]
        presence = with_values(near, np.minimum(near.data / expected, 1).round(4))
        if not len(groups):
            return presence, np.zeros(n_groups)
        near.sort_indices()
        others = near[places, groups] - 1 + volume[places] / 2
        gains = np.log(others / (volume[places] * (sizes[groups] - 0.5)))
        gain = np.bincount(groups, gains, n_groups) / np.maximum(sizes, 1)
        return presence, gain.clip(0, 1).round(4)

    def joins(
        self, counts: Rows, sizes: np.ndarray, presence: sparse.csr_array, burstiness: np.ndarray
    ) -> np.ndarray:
        """Return where each group goes. Events of one kind at different times stay apart."""
        p, total, own = self._p, self.weights.sum(), np.arange(len(sizes))
        found = np.maximum(self.features["chosen"], 1)
        weights = language_rarity(self.features, p) * np.sqrt(np.log(total / found).clip(0))
        usual = np.repeat(sizes, counts.lengths) * found[counts.columns] / total
        values = (counts.values - 1 - usual) * weights[counts.columns]
        vectors = counts._replace(values=values.astype(np.float32)).masked(values > 0)
        vectors = rows.cut(vectors, p.features_per_document).to_matrix(len(found))
        unit = rows.from_matrix(unit_rows(vectors))
        hosts, likeness = (x[:, 0] for x in nearest(unit, unit, len(found), 1, p.postings, own))
        times = unit_rows(sparse.csr_array(presence.T))
        overlap = (times * times[hosts]).sum(axis=1) if len(own) else own
        fits = likeness * (1 - np.maximum(burstiness, burstiness[hosts]) * (1 - overlap))
        asking = np.flatnonzero(fits > p.chain_join)
        asking = asking[np.argsort(-fits[asking], kind="stable")]
        return stars(asking, hosts[asking], np.zeros(len(own), bool))
