"""Which chain each document would be in, by itself: remembered chains and new groups compete."""

import numpy as np

from topictide.tracking.anchors import Choices, Scorer, anchors
from topictide.tracking.candidates import Candidates, recall, totals
from topictide.tracking.evidence import Evidence
from topictide.tracking.identity import inherited_ids
from topictide.tracking.linkage import gather, link
from topictide.tracking.parameters import Parameters
from topictide.tracking.state import TrackerState


def find_chains(
    state: TrackerState, evidence: Evidence, p: Parameters
) -> tuple[np.ndarray, dict[int, int]]:
    """Return each document's chain or -1, and the merges. New chains have unused numbers."""
    candidates = recall(state.chains, evidence, state.clock, p.chains, p)
    n_old, n_rows = len(candidates.recalled), len(candidates.rows.now)
    # The slot's own groups form first, or a new event would trickle into an old chain.
    members = np.append(np.full(n_old, -1), np.arange(n_rows - n_old))
    members = np.append(np.arange(n_old), n_old + gather(candidates, members, p)[n_old:])
    members = gather(candidates, members, p)
    members[n_old:] = best_groups(candidates, members, p).group
    members = link(candidates, members, [p.chain_join, p.chain_join], p)
    members[n_old:] = best_groups(candidates, members, p).group

    now, past = (totals(members, sizes, n_rows) for sizes in candidates.rows[1:3])
    old = members[:n_old]
    # A small chain is not where a large event began, unless it was born just before.
    old[(now[old] > p.takeover * past[old]) & (candidates.recalled["born"] < state.clock)] = -1
    ids = inherited_ids(candidates.recalled, old, n_rows, 1 / p.takeover)
    new = np.flatnonzero((ids < 0) & (np.append(now, 0) > 1))
    ids[new] = state.chains.next_id + np.arange(len(new))
    pairs = zip(candidates.recalled["id"].tolist(), ids[old].tolist(), strict=True)
    # A chain that gives way to a younger one hands over this slot's documents, not its past.
    return ids[members[n_old:]], {chain: host for chain, host in pairs if 0 < host < chain}


def best_groups(candidates: Candidates, members: np.ndarray, p: Parameters) -> Choices:
    """Give each document the best of the groups that `members` makes of the candidates."""
    groups, n_old = candidates.pooled(members), len(candidates.recalled)
    documents = candidates.rows.counts.select(np.arange(n_old, len(members)))
    wanted = documents.used(len(candidates.features))
    weights = anchors(
        groups.counts, groups.sizes, candidates.features, candidates.evidence.total, p
    )
    return Scorer(weights, wanted, p).best(documents, members[n_old:], p.sticky)
