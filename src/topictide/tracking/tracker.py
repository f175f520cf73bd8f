"""The live tracker, one slot at a time: observe, score and decide, then update."""

import dataclasses

import numpy as np

from topictide.text.corpus import SlotTerms
from topictide.tracking.decide import Decision, decide
from topictide.tracking.evidence import observe
from topictide.tracking.parameters import Parameters
from topictide.tracking.state import Memory, TrackerState
from topictide.tracking.update import update


@dataclasses.dataclass(frozen=True)
class SlotChains:
    chain_of_document: np.ndarray  # -1 for none
    rarity: np.ndarray  # per term of the slot: how unusual it is in the stream so far
    events: dict[int, str]  # for each chain with posts here: born, continuing or back
    merges: dict[int, int]  # the younger chain to the older
    strand_of_document: np.ndarray  # -1 for none. A strand has one chain in a slot
    strand_events: dict[int, str]  # as `events`
    splits: dict[int, int]  # a chain that is born here, to the one that its strand was in


def track_slot(
    state: TrackerState, slot: SlotTerms, p: Parameters
) -> tuple[SlotChains, TrackerState]:
    """Give the documents of the next slot their chains and strands. Return the next state too."""
    evidence = observe(state, slot, p)
    decision = decide(state, evidence, p)
    tracked = SlotChains(
        decision.chains,
        evidence.rarity,
        _events(state.chains, decision.chains, state.clock),
        decision.merges,
        decision.strands,
        _events(state.strands, decision.strands, state.clock),
        decision.splits,
    )
    return tracked, update(state, evidence, decision, p)


def replay_slot(
    state: TrackerState,
    slot: SlotTerms,
    chains: np.ndarray,
    strands: np.ndarray,
    merges: dict[int, int],
    p: Parameters,
) -> TrackerState:
    """Return the state after a slot that any model decided, from each post's chain and strand."""
    firsts = np.unique(slot.document_of_post, return_index=True)[1]
    after = update(
        state, observe(state, slot, p), Decision(chains[firsts], strands[firsts], merges, {}), p
    )
    # Another model's documents are not these, so one of its chains may have none of them.
    next_id = max(after.chains.next_id, int(chains.max()) + 1)
    return dataclasses.replace(after, chains=dataclasses.replace(after.chains, next_id=next_id))


def _events(memory: Memory, ids: np.ndarray, clock: int) -> dict[int, str]:
    present = np.unique(ids[ids > 0])
    stayed = np.isin(present, memory.groups["id"][memory.groups["last_seen"] == clock])
    events = np.where(present >= memory.next_id, "born", np.where(stayed, "continuing", "back"))
    return dict(zip(present.tolist(), events.tolist(), strict=True))
