"""The documents that settling is fitted on, and what its rounds ask of them."""

from math import isqrt

import numpy as np
from scipy import sparse

from topictide.matrices import row_of_entries, unit_rows, with_values
from topictide.tracking import rows
from topictide.tracking.anchors import Scorer, anchors
from topictide.tracking.candidates import totals
from topictide.tracking.documents import Documents
from topictide.tracking.identity import plurality
from topictide.tracking.linkage import stars
from topictide.tracking.neighbours import nearest
from topictide.tracking.parameters import Parameters
from topictide.tracking.profiles import language_rarity
from topictide.tracking.rows import Rows
from topictide.tracking.state import FEATURE


class Sample:
    """The documents of all slots, over one vocabulary."""

    def __init__(self, slots: list[Documents], p: Parameters) -> None:
        keys, firsts = np.unique(np.concatenate([s.keys for s in slots]), return_index=True)
        self.slots, self._p = [slot.among(keys) for slot in slots], p
        lengths = np.concatenate([[0], *(words.lengths for words in self.slots)])
        columns = np.concatenate([words.columns for words in self.slots])
        self.words = Rows(lengths.cumsum(), columns, np.ones(len(columns), np.float32))
        self.vectors = [slot.vectors for slot in slots]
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

    def drop_notices(
        self, groups: np.ndarray, counts: Rows, sizes: np.ndarray, by: Scorer
    ) -> np.ndarray:
        """Return which groups share only a long passage, such as a cookie notice, and mute that.

        By their other words, such a group's documents are in several other groups. A slot may
        have too few of them to tell.
        """
        is_notice = np.zeros(len(sizes), bool)
        shared = counts.masked(counts.values >= np.repeat(sizes, counts.lengths))
        is_large = totals(groups, None, len(sizes)) >= self._p.fewest
        for group in np.flatnonzero(is_large & (shared.lengths >= self._p.short_post)):
            passage = shared.select(np.array([group])).columns
            own = self.words.select(np.flatnonzero(groups == group))
            rests = own.masked(~np.isin(own.columns, passage))
            others = np.ones(len(sizes)) * (np.arange(len(sizes)) != group)
            homes = by.best(rests, np.full(len(own.lengths), -1), 0, others).group
            votes = np.bincount(homes + 1)
            if 2 * votes.max() < len(homes):
                is_notice[group] = True
                mostly = 2 * sizes[group] > self.features["chosen"][passage]
                self.features["chosen"][passage[mostly]] = self.weights.sum()
        return is_notice

    def seeded(
        self, groups: np.ndarray, is_free: np.ndarray, sizes: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Put each free document in a new group, for its most telling word. Return those too.

        A word tells most if it is rare in the language, and neither rare nor everywhere here.
        """
        p, width, total = self._p, len(self.features), self.weights.sum()
        found = self.features["chosen"].clip(1)
        weights = self._weighed.values * np.repeat(is_free, self.words.lengths)
        free = np.bincount(self.words.columns, weights, width)
        merits = language_rarity(self.features, p) * np.log(total.clip(1) / found) * free / found
        merits *= np.log1p(free) ** 2 * (free >= min(p.fewest, isqrt(len(groups))))
        own = self.words._replace(values=merits.astype(np.float32)[self.words.columns])
        best = rows.cut(own.masked(np.repeat(is_free, own.lengths) & (own.values > 0)), 1)
        words, places = np.unique(best.columns, return_inverse=True)
        seeds = np.full(len(groups), -1)
        seeds[best.lengths > 0] = places
        # Any word would part a story that fills the stream. It loses only what two words mark.
        marks = anchors(*self.pooled(seeds, len(words)), self.features, total, p)
        is_marked = np.append(marks.masked(marks.values > p.floor).lengths > 1, False)
        left = totals(groups, self.weights * ~is_marked[seeds], len(sizes))
        stays = ~is_free | (np.append(2 * left > total, False)[groups] & ~is_marked[seeds])
        moved = np.where(seeds < 0, -1, seeds + len(sizes))
        return np.where(stays, groups, moved), self.features["key"][words]

    def parted(self, groups: np.ndarray, marks: Rows) -> np.ndarray:
        """Return the key of the word by which each document leaves its group, or 0.

        Like events share their wording, but each has a word, such as its place, that the others
        never have. Synonyms exclude each other too, so one such word must have its own time.
        """
        leaves, p = np.zeros(len(groups), self.features["key"].dtype), self._p
        order = groups.argsort(kind="stable")
        ends = np.searchsorted(groups[order], np.arange(len(marks.starts)))
        column_of = np.zeros(len(self.features), int)
        for group in np.flatnonzero(np.diff(ends) >= 2 * p.fewest):
            own = order[ends[group] : ends[group + 1]]
            words, texts = marks.select(np.array([group])).columns, self.words.select(own)
            has, column_of[words] = (
                np.zeros((len(own), len(words) + 1), bool),
                1 + np.arange(len(words)),
            )
            has[np.repeat(np.arange(len(own)), texts.lengths), column_of[texts.columns]] = True
            column_of[words] = 0
            events = _exclusive(has[:, 1:], self._places[own], p)
            for word in events[1:]:
                leaves[own[has[:, word + 1]]] = self.features["key"][words[word]]
        return leaves

    def courses(self, groups: np.ndarray, n_groups: int) -> tuple[sparse.csr_array, np.ndarray]:
        """Return the groups' presence in each slot, and their burstiness.

        That is what a document's slot gains in log-likelihood, up to 1, when it is foretold by the
        group's other documents and not by the stream's volume.
        """
        n_slots, is_in = len(self.slots), groups >= 0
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

    def mixing(
        self, groups: np.ndarray, by: Scorer, before: np.ndarray, is_part: np.ndarray
    ) -> sparse.csr_array:
        """Return how far each two parts of one earlier group would take each other's documents.

        Seeds part a group by its words, and then the parts have few anchors in common.
        """
        n_groups, seconds = len(is_part), by.best(self.words, groups, -1).group
        origins = np.full(n_groups + 1, -1)
        origins[groups] = plurality(groups, before)[0]
        origins[np.append(~is_part, True)] = -1
        is_pair = (origins[groups] >= 0) & (origins[groups] == origins[seconds])
        entries = self.weights[is_pair], (groups[is_pair], seconds[is_pair])
        pairs, sizes = (
            sparse.csr_array(entries, (n_groups,) * 2),
            totals(groups, self.weights, n_groups),
        )
        shares = with_values(pairs, (pairs.data - 1) / sizes[row_of_entries(pairs)])
        return (shares * shares.T).sqrt()

    def joins(
        self,
        counts: Rows,
        sizes: np.ndarray,
        presence: sparse.csr_array,
        burstiness: np.ndarray,
        mixing: sparse.csr_array,
    ) -> np.ndarray:
        """Return where each group goes. Events of one kind at different times stay apart."""
        if not len(sizes):
            return np.empty(0, int)
        p, total, own = self._p, self.weights.sum(), np.arange(len(sizes))
        found = np.maximum(self.features["chosen"], 1)
        weights = language_rarity(self.features, p) * np.sqrt(np.log(total / found).clip(0))
        usual = np.repeat(sizes, counts.lengths) * found[counts.columns] / total
        values = (counts.values - 1 - usual) * weights[counts.columns]
        vectors = counts._replace(values=values.astype(np.float32)).masked(values > 0)
        vectors = rows.cut(vectors, p.features_per_document).to_matrix(len(found))
        unit = rows.from_matrix(unit_rows(vectors))
        hosts, likeness = (x[:, 0] for x in nearest(unit, unit, len(found), 1, p.postings, own))
        mixed = mixing.max(axis=1).toarray()
        hosts = np.where(mixed > likeness, mixing.argmax(axis=1), hosts)
        likeness = np.maximum(mixed, likeness)
        times = unit_rows(sparse.csr_array(presence.T))
        overlap = (times * times[hosts]).sum(axis=1)
        fits = likeness * (1 - np.maximum(burstiness, burstiness[hosts]) * (1 - overlap))
        asking = np.flatnonzero(fits > p.chain_join)
        asking = asking[np.argsort(-fits[asking], kind="stable")]
        return stars(asking, hosts[asking], np.zeros(len(own), bool))


def _exclusive(has: np.ndarray, slots: np.ndarray, p: Parameters) -> list[int]:
    """Return words that never meet and are in nearly all documents, the earliest word first."""
    sizes, times = has.sum(axis=0), slots - slots.mean()
    order = np.argsort(-sizes, kind="stable")[: (sizes >= p.fewest).sum()]
    shifts, spreads = times @ has, np.sqrt(sizes * (1 - sizes / len(has)) * times.var())
    words = order[(np.abs(shifts) > p.own_time * spreads)[order] & (spreads[order] > 0)][
        :1
    ].tolist()
    if not words:
        return []
    taken = has[:, words[0]]
    for word in order[~has[taken].any(axis=0)[order]]:
        if not (taken & has[:, word]).any():
            words, taken = [*words, word], taken | has[:, word]
    is_whole = (~taken).sum() * p.fewest < sizes[words].min()
    return sorted(words, key=lambda word: shifts[word] / sizes[word]) if is_whole else []
