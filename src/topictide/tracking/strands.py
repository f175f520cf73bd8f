"""Tight groups of documents, each of which is then put in one chain."""

import numpy as np

from topictide.tracking.candidates import Candidates, recall, totals
from topictide.tracking.evidence import Evidence
from topictide.tracking.identity import inherited_ids, plurality, renamed
from topictide.tracking.linkage import gather
from topictide.tracking.parameters import Parameters
from topictide.tracking.state import TrackerState


def find_strands(
    state: TrackerState,
    evidence: Evidence,
    chains: np.ndarray,
    merges: dict[int, int],
    p: Parameters,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each document's strand, and the chain that its strand is for; -1 for none.

    New strands have unused numbers.
    """
    candidates = recall(state.strands, evidence, state.clock, p.strands, p)
    n_old, n_rows = len(candidates.recalled), len(candidates.rows.now)
    homes = np.append(renamed(candidates.recalled["chain"], merges), chains)
    members = gather(candidates, np.arange(n_rows), p, homes)
    own = _without_loners(candidates, members, members[n_old:], p)
    ids = inherited_ids(candidates.recalled, members[:n_old], n_rows, 1.0)
    new = np.flatnonzero(ids[:-1] < 0)
    ids[new] = state.strands.next_id + np.arange(len(new))
    return ids[own], plurality(own, chains)[0]


def _without_loners(
    candidates: Candidates, members: np.ndarray, own: np.ndarray, p: Parameters
) -> np.ndarray:
    """A document alone is no strand, unless it has many copies."""
    documents = totals(own, None, len(members)) + totals(
        members, candidates.rows.past, len(members)
    )
    posts = totals(own, candidates.evidence.copies, len(members))
    return np.where(((documents > 1) | (posts >= p.viral_copies))[own], own, -1)
