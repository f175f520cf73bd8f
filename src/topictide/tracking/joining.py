"""Which of a slot's groups of documents are one story, and whose id that story keeps."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from topictide.tracking.affinity import affinities
from topictide.tracking.evidence import Evidence

JOIN = 0.18  # the affinity at which a new group joins another
MERGE = 0.3  # and at which two chains merge, which can't be undone
TIMING = 0.5  # of the affinity is lost by groups that are never active together
LEADER_SHARE = 0.75
_SHORT_POST = 10  # features


class Groups(NamedTuple):
    """The largest first."""

    rows: np.ndarray  # remembered chains have the lowest, in the order of their births
    counts: sparse.csr_array  # x features, past and present
    now: np.ndarray  # documents in this slot
    before: np.ndarray  # and in earlier ones
    expected: np.ndarray  # in this slot, by recent activity
    courses: np.ndarray  # x the latest slots: documents


def join(evidence: Evidence, groups: Groups, granularity: float) -> np.ndarray:
    """Return the row that leads each group's story. A group can only join a larger one."""
    old = groups.before > 0
    fit = affinities(evidence, groups.counts, groups.now + groups.before) * _timing(groups)
    fit[np.ix_(old, old)] *= JOIN / MERGE
    # Nothing joins a chain on the evidence of a slot that neither is in.
    fit[np.ix_(groups.now == 0, groups.now == 0)] = 0
    # Articles on different stories share more of their words than tweets do.
    length = max(evidence.documents.nnz / evidence.documents.shape[0] / _SHORT_POST, 1)
    fit = np.tril(fit, -1) / (JOIN * granularity**0.5 * length**0.3)

    hosts = np.arange(len(old))
    for guest in np.flatnonzero(fit.max(axis=1) > 1):
        if fit[guest].max() <= 1:
            continue
        host = hosts[guest] = hosts[np.argmax(fit[guest])]
        if old[guest] and not old[host]:
            # A new group is no bridge between two chains that would not merge by themselves.
            old[host] = True
            fit[old, host] = np.minimum(fit[old, host], fit[old, guest])

    # The oldest chain leads, unless it was always smaller: a story must not lose its id to a stray.
    largest = np.zeros(len(old))
    np.maximum.at(largest, hosts, groups.before)
    may_lead = groups.before >= LEADER_SHARE * largest[hosts]
    leaders = np.full(len(old), groups.rows.max())
    np.minimum.at(leaders, hosts[may_lead], groups.rows[may_lead])
    return leaders[hosts]


def _timing(groups: Groups) -> np.ndarray:
    """Return a discount for each pair: a burst is seldom part of a chain that has been quiet."""
    old = groups.before > 0
    together = np.minimum((groups.now + groups.expected) / np.maximum(groups.now, 1)[:, None], 1)
    together = np.where(old[:, None], together.T, together)
    together[np.ix_(~old, ~old)] = 1
    courses = np.column_stack([groups.courses[old], groups.now[old]])
    courses = np.sqrt(courses / np.maximum(courses.sum(axis=1, keepdims=True), 1))
    together[np.ix_(old, old)] = courses @ courses.T
    return 1 - TIMING * (1 - together)
