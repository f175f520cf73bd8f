"""One level's candidates in a slot: the documents, and the remembered groups that they recall."""

import dataclasses

import numpy as np

from topictide.tracking import rows
from topictide.tracking.evidence import Evidence
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.profiles import Space, profiles, space_of
from topictide.tracking.rows import Rows
from topictide.tracking.state import Memory


@dataclasses.dataclass(frozen=True)
class Field:
    """Its rows are the recalled groups, oldest first, and then the documents."""

    groups: np.ndarray  # the recalled ones
    counts: Rows  # x `features`
    now: np.ndarray  # per row: documents in this slot,
    past: np.ndarray  # in earlier ones,
    expected: np.ndarray  # and in this one by its recent activity
    features: np.ndarray
    space: Space
    bursts: np.ndarray  # per feature: 0 if as common here as it has been, up to 1 if it is new
    evidence: Evidence


def recall(memory: Memory, evidence: Evidence, clock: int, level: Level, p: Parameters) -> Field:
    documents, n_documents = rows.from_matrix(evidence.documents), len(evidence.worded)
    here = np.bincount(documents.columns, minlength=len(evidence.features))
    recalled = _near(memory, documents, evidence, here > 0, level, p)
    recalled = recalled[np.argsort(memory.groups["id"][recalled], kind="stable")]
    groups = memory.groups[recalled]
    counts = rows.stacked(rows.from_matrix(memory.counts[recalled]), documents)
    is_used = np.zeros(len(here), bool)
    is_used[counts.columns] = True
    columns = (np.cumsum(is_used, dtype=np.uint32) - 1)[counts.columns]
    features, here = evidence.features[is_used], here[is_used]
    before = (features["chosen"] - here) / (evidence.total - n_documents + p.prior_documents)
    activity = groups["activity"] * level.fade ** (clock - groups["last_seen"])
    return Field(
        groups=groups,
        counts=counts._replace(columns=columns),
        now=np.repeat([0.0, 1.0], [len(groups), n_documents]),
        past=np.append(groups["documents"], np.zeros(n_documents)),
        expected=np.append(activity * n_documents, np.zeros(n_documents)),
        features=features,
        space=space_of(features, evidence.total, level, p),
        bursts=np.maximum(1 - before * n_documents / np.maximum(here, 1e-9), 0),
        evidence=evidence,
    )


def _near(
    memory: Memory, documents: Rows, evidence: Evidence, is_here: np.ndarray, level: Level, p: Parameters
) -> np.ndarray:
    """Return the groups that are among some document's nearest."""
    space = space_of(evidence.features[is_here], evidence.total, level, p)
    places = np.cumsum(is_here, dtype=np.uint32) - 1
    n_documents = len(evidence.worded)
    queries = profiles(
        documents._replace(columns=places[documents.columns]), np.ones(n_documents), space, np.zeros(len(space.weights))
    )[0]
    known = rows.from_matrix(memory.counts)
    kept = np.flatnonzero(is_here[known.columns])
    starts, columns = np.searchsorted(kept, known.starts), places[known.columns[kept]]
    sizes, scales = (np.repeat(memory.groups[name], np.diff(starts)) for name in ("documents", "scale"))
    values = (known.values[kept] - sizes * space.usual[columns]) * space.weights[columns] * scales
    targets = Rows(starts, columns, values.astype(np.float32))
    index = rows.inverted(targets, np.ones(len(space.weights), bool), targets.values, p.postings)[0]
    found, products = rows.nearest(queries, np.arange(n_documents), index, len(memory.groups), p.candidates, False)
    return np.unique(found[products > 0.5 * level.join])
