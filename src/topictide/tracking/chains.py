"""Which chain each document would be in, by itself: remembered chains and new groups compete."""

import numpy as np

from topictide.tracking.candidates import Candidates, recall, totals
from topictide.tracking.evidence import Evidence
from topictide.tracking.identity import inherited_ids
from topictide.tracking.linkage import gather, link
from topictide.tracking.neighbours import nearest
from topictide.tracking.parameters import Parameters
from topictide.tracking.profiles import profiles
from topictide.tracking.scoring import score
from topictide.tracking.state import TrackerState


def find_chains(
    state: TrackerState, evidence: Evidence, p: Parameters
) -> tuple[np.ndarray, dict[int, int]]:
    """Return each document's chain or -1, and the merges. New chains have unused numbers."""
    candidates = recall(state.chains, evidence, state.clock, p.chains, p)
    n_old, n_rows = len(candidates.recalled), len(candidates.rows.now)
    members = gather(candidates, p)
    for done in range(p.rounds):
        if done:
            members = link(candidates, members, [p.chains.join] * p.repeats, p)
        members[n_old:] = score(candidates, members, p).group
    members[:n_old] = _with_the_absorbed(candidates, members, state.clock, p)

    now, past = (
        totals(members, candidates.rows.now, n_rows),
        totals(members, candidates.rows.past, n_rows),
    )
    old = members[:n_old]
    # A small chain is not where a large event began, unless it was born just before.
    room = (
        p.takeover
        * past
        * _similarity_to_past(candidates, members, (now > past) & (now > p.hot_documents))
    )
    old[(now[old] > room[old]) & (candidates.recalled["born"] < state.clock)] = -1
    ids = inherited_ids(candidates.recalled, old, n_rows, p.lead_share)
    new = np.flatnonzero((ids < 0) & (np.append(now, 0) >= p.fewest))
    ids[new] = state.chains.next_id + np.arange(len(new))
    pairs = zip(candidates.recalled["id"].tolist(), ids[old].tolist(), strict=True)
    # A chain that gives way to a younger one hands over this slot's documents, not its past.
    return ids[members[n_old:]], {chain: host for chain, host in pairs if 0 < host < chain}


def _similarity_to_past(
    candidates: Candidates, members: np.ndarray, is_bursting: np.ndarray
) -> np.ndarray:
    """Per group: the squared cosine of a burst with its group's past, or else 1.

    A second earthquake shares some words with the first, but not its main ones.
    """
    similarity, is_past = np.ones(len(is_bursting)), candidates.rows.now == 0
    for group in np.intersect1d(np.flatnonzero(is_bursting), members[is_past]).tolist():
        sides = candidates.pooled(np.where(members == group, is_past, -1))
        vectors = profiles(sides.counts, sides.sizes, candidates.space)[0]
        now, past = vectors.to_matrix(len(candidates.features)).toarray().astype(float)
        similarity[group] = (now @ past) ** 2 / max((now @ now) * (past @ past), 1e-12)
    return similarity


def _with_the_absorbed(
    candidates: Candidates, members: np.ndarray, clock: int, p: Parameters
) -> np.ndarray:
    """Return the groups of the recalled chains. None falls silent while its like goes elsewhere."""
    n_old = len(candidates.recalled)
    old = members[:n_old].copy()
    silent = np.flatnonzero(
        (candidates.recalled["last_seen"] == clock) & ~np.isin(old, members[n_old:])
    )
    present = candidates.pooled(np.append(np.full(n_old, -1), members[n_old:]))
    if len(silent) and len(present.now):
        lost = profiles(
            candidates.rows.counts.select(silent), candidates.rows.past[silent], candidates.space
        )[0]
        here = profiles(present.counts, present.now, candidates.space)[0]
        nobody = np.full(len(silent), -1)
        found, fits = nearest(lost, here, len(candidates.features), 1, p.postings, nobody)
        old[silent] = np.where(fits[:, 0] > p.absorb, found[:, 0], old[silent])
    return old
