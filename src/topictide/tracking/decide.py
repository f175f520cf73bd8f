"""Which chain and strand each of a slot's documents belongs to. Deciding changes nothing."""

from typing import NamedTuple

import numpy as np

from topictide.tracking.chains import find_chains
from topictide.tracking.evidence import Evidence
from topictide.tracking.identity import numbered, plurality, renamed
from topictide.tracking.parameters import Parameters
from topictide.tracking.state import TrackerState
from topictide.tracking.strands import find_strands


class Decision(NamedTuple):
    chains: np.ndarray  # per document of the slot; -1 for none
    strands: np.ndarray
    merges: dict[int, int]  # the younger chain to the older
    splits: dict[int, int]  # a chain that is born here, to the one that its strand was in


def decide(state: TrackerState, evidence: Evidence, p: Parameters) -> Decision:
    if not len(evidence):
        nothing = evidence.spread(np.empty(0, int))
        return Decision(nothing, nothing, {}, {})
    chains, merges = find_chains(state, evidence, p)
    strands, homes = find_strands(state, evidence, chains, merges, p)
    # A strand that no chain can claim is one itself.
    unused = max(chains.max() + 1, state.chains.next_id)
    own_chains = unused + np.unique(strands, return_inverse=True)[1]
    chains = np.where(strands < 0, chains, np.where(homes < 0, own_chains, homes))
    chains, splits = _with_origins(state, chains, strands, merges, p)
    chain_ids = numbered(chains, evidence.copies, state.chains.next_id)
    strand_ids = numbered(strands, evidence.copies, state.strands.next_id)
    present = set(chains.tolist())
    return Decision(
        evidence.spread(chain_ids[chains]),
        evidence.spread(strand_ids[strands]),
        {chain: host for chain, host in merges.items() if host in present},
        {int(chain_ids[chain]): parent for chain, parent in splits.items()},
    )


def _with_origins(
    state: TrackerState,
    chains: np.ndarray,
    strands: np.ndarray,
    merges: dict[int, int],
    p: Parameters,
) -> tuple[np.ndarray, dict[int, int]]:
    """A new chain that is mostly an old strand has split from that strand's chain.

    If the strand was most of that chain, it is the same chain.
    """
    is_new = chains >= state.chains.next_id
    main, shares = plurality(chains[is_new], strands[is_new])
    new, firsts, sizes = np.unique(chains[is_new], return_index=True, return_counts=True)
    main, shares = main[firsts], shares[firsts]
    found = np.flatnonzero((main > 0) & (main < state.strands.next_id) & (shares >= 0.5))
    old = state.strands.groups[np.isin(state.strands.groups["id"], main[found])]
    old = old[np.argsort(old["id"])]
    old = old[np.searchsorted(old["id"], main[found])]
    parents = renamed(old["chain"], merges)
    known = state.chains.groups[np.isin(state.chains.groups["id"], parents)]
    past = dict(known[["id", "documents"]].tolist())
    before = np.array([past.get(parent, 0) for parent in parents.tolist()])
    is_same = (2 * old["documents"] >= before) & (sizes[found] <= p.takeover * old["documents"])
    same, apart = (
        dict(zip(new[found][which].tolist(), parents[which].tolist(), strict=True))
        for which in (is_same, ~is_same)
    )
    return renamed(chains, same), apart
