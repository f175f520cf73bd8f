"""One level's candidates in a slot: the documents, and the remembered groups that they recall."""

import dataclasses
from typing import NamedTuple

import numpy as np

from topictide.tracking import meaning, rows
from topictide.tracking.evidence import Evidence
from topictide.tracking.neighbours import nearest
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.profiles import Space, profiles, seen_through, space_of
from topictide.tracking.rows import Rows
from topictide.tracking.state import Memory


class Groups(NamedTuple):
    counts: Rows  # the documents with each feature, past and present
    now: np.ndarray  # documents in this slot,
    past: np.ndarray  # in earlier ones,
    expected: np.ndarray  # and in this one by recent activity
    vectors: np.ndarray  # their sums, with embeddings

    @property
    def sizes(self) -> np.ndarray:
        return self.now + self.past

    def pooled(self, members: np.ndarray, width: int) -> "Groups":
        """Add these up by `members`, in which -1 is no group."""
        n_groups = int(members.max(initial=-1)) + 1
        counts = rows.summed(self.counts, members, n_groups, width)
        now, past, expected = (totals(members, values, n_groups) for values in self[1:4])
        return Groups(counts, now, past, expected, meaning.summed(self.vectors, members, n_groups))


@dataclasses.dataclass(frozen=True)
class Candidates:
    recalled: np.ndarray  # the remembered groups, oldest first
    rows: Groups  # those, and then each document alone
    features: np.ndarray  # the columns
    space: Space
    bursts: np.ndarray  # per feature: 0 if no commoner here than it has been, up to 1 if it is new
    evidence: Evidence
    level: Level

    def pooled(self, members: np.ndarray) -> Groups:
        return self.rows.pooled(members, len(self.features))


def totals(members: np.ndarray, values: np.ndarray | None, n_groups: int) -> np.ndarray:
    """Add up the values of each group's members, or count those. -1 is no group."""
    return np.bincount(members + 1, values, n_groups + 1)[1:].astype(float, copy=False)


def recall(
    memory: Memory, evidence: Evidence, clock: int, level: Level, p: Parameters
) -> Candidates:
    """Bring in the groups that are among some document's nearest."""
    found, fits = nearest_remembered(memory, evidence, level, p)
    activity = activity_of(memory.groups, clock, p)
    is_near = np.zeros(len(activity), bool)
    is_near[found[fits > 0]] = True
    near = np.flatnonzero(is_near)
    near = near[np.argsort(memory.groups["id"][near], kind="stable")]
    return candidates_of(memory, near, activity[near], evidence, level, p)


def activity_of(groups: np.ndarray, clock: int, p: Parameters) -> np.ndarray:
    away = clock - groups["last_seen"]
    return groups["activity"] * (p.fade ** np.arange(away.max(initial=0) + 1))[away]


def nearest_remembered(
    memory: Memory, evidence: Evidence, level: Level, p: Parameters
) -> tuple[np.ndarray, np.ndarray]:
    """Return each document's nearest groups, and its likeness to them."""
    is_here = evidence.documents.used(len(evidence.features))
    space = space_of(evidence.features.compress(is_here), evidence, level, p)
    queries = profiles(evidence.documents.narrowed(is_here), np.ones(len(evidence)), space)[0]
    sizes, scales = (np.ascontiguousarray(memory.groups[name]) for name in ("documents", "scale"))
    places = np.where(is_here, np.cumsum(is_here, dtype=np.int32) - 1, np.int32(-1))
    targets = seen_through(memory.counts, sizes, scales, places, space)
    nobody = np.full(len(evidence), -1)
    return nearest(queries, targets, len(space.weights), p.candidates, p.postings, nobody)


def candidates_of(
    memory: Memory,
    near: np.ndarray,
    activity: np.ndarray,
    evidence: Evidence,
    level: Level,
    p: Parameters,
) -> Candidates:
    groups, n_documents = memory.groups.take(near), len(evidence)
    counts = memory.counts.select(near).above(evidence.documents)
    is_used = counts.used(len(evidence.features))
    features = evidence.features.compress(is_used)
    here = np.bincount(evidence.documents.columns, minlength=len(is_used))[is_used]
    earlier = max(evidence.total - n_documents, 0) + p.prior_documents
    before = np.maximum(features["chosen"] - here, 0) / earlier
    rows = Groups(
        counts.narrowed(is_used),
        now=np.repeat([0.0, 1.0], [len(groups), n_documents]),
        past=np.append(groups["documents"], np.zeros(n_documents)),
        expected=np.append(activity * evidence.size, np.zeros(n_documents)),
        vectors=meaning.stacked(memory.sums(near), evidence.vectors_for(level)),
    )
    bursts = np.maximum(1 - before * n_documents / np.maximum(here, 1e-9), 0)
    space = space_of(features, evidence, level, p)
    return Candidates(groups, rows, features, space, bursts, evidence, level)
