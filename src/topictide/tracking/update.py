"""The state after a slot. It follows from the slot's terms and its stored rows alone."""

import dataclasses

import numpy as np

from topictide.tracking import meaning, rows
from topictide.tracking.candidates import activity_of, totals
from topictide.tracking.decide import Decision
from topictide.tracking.evidence import Evidence
from topictide.tracking.identity import renamed
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.profiles import profiles, space_of
from topictide.tracking.rows import Rows
from topictide.tracking.state import GROUP, Memory, TrackerState, joined


def update(
    state: TrackerState, evidence: Evidence, decision: Decision, p: Parameters
) -> TrackerState:
    clock = state.clock + 1

    def remember(memory: Memory, ids: np.ndarray, merged: tuple[str, ...], level: Level) -> Memory:
        old = joined(memory.groups)
        for name in merged:
            old[name] = renamed(old[name], decision.merges)
        own, chains = ids[evidence.is_worded], decision.chains[evidence.is_worded]
        is_touched = np.isin(old["id"], own[own > 0]) | (old["id"] != memory.groups["id"])
        is_touched |= np.isin(old["id"], old["id"][is_touched])
        touched = np.flatnonzero(is_touched)
        pasts = old.take(touched), memory.counts.select(touched), memory.sums(touched)
        groups, counts, sums = _grown(*pasts, evidence, level, own, chains, clock, p)
        vectors = (sums / groups["documents"][:, None]).astype(np.float16)
        groups["scale"] = _scales(groups, counts, evidence, level, p)
        kept = _worth_keeping(old, ~is_touched, clock, p.remembered - len(groups), p)
        return Memory(
            joined(old.take(kept), groups),
            memory.counts.select(kept).above(counts),
            max(memory.next_id, int(ids.max(initial=0)) + 1),
            meaning.stacked(memory.vectors[kept], vectors),
        )

    # A document in no strand waits for company, as a strand without an id.
    strands = remember(state.strands, np.maximum(decision.strands, 0), ("chain",), p.strands)
    chains = remember(state.chains, decision.chains, ("id", "chain"), p.chains)
    size, length = (evidence.size, evidence.length) if len(evidence) else (state.size, state.length)
    after = TrackerState(
        clock,
        evidence.total,
        size,
        length,
        evidence.features,
        strands,
        chains,
        evidence.vector_sums,
    )
    return _within_limit(after, p)


def _grown(
    old: np.ndarray,
    old_counts: Rows,
    old_sums: np.ndarray,
    evidence: Evidence,
    level: Level,
    ids: np.ndarray,
    chains: np.ndarray,
    clock: int,
    p: Parameters,
) -> tuple[np.ndarray, Rows, np.ndarray]:
    """Return the groups of this slot, with their pasts. Each document of id 0 is one alone."""
    present, lone = np.union1d(ids[ids > 0], old["id"]), np.flatnonzero(ids == 0)
    members = np.where(ids > 0, np.searchsorted(present, ids), -1)
    members[lone] = len(present) + np.arange(len(lone))
    places = np.searchsorted(present, old["id"])
    groups = np.zeros(len(present) + len(lone), GROUP)
    now = totals(members, None, len(groups))
    groups["id"][: len(present)] = present
    groups["chain"][members[members >= 0]] = chains[members >= 0]
    groups["documents"] = now + totals(places, old["documents"], len(groups))
    groups["born"] = groups["last_seen"] = clock
    np.minimum.at(groups["born"], places, old["born"])
    faded = totals(places, activity_of(old, clock, p), len(groups))
    groups["activity"] = faded + (1 - p.fade) * now / max(len(ids), 1)
    parts, owners = old_counts.above(evidence.documents), np.append(places, members)
    counts = rows.summed(parts, owners, len(groups), len(evidence.features))
    sums = meaning.summed(
        meaning.stacked(old_sums, evidence.vectors_for(level)), owners, len(groups)
    )
    return groups, rows.cut(counts, p.features_per_group), sums


def _scales(
    groups: np.ndarray, counts: Rows, evidence: Evidence, level: Level, p: Parameters
) -> np.ndarray:
    is_used = counts.used(len(evidence.features))
    space = space_of(evidence.features.compress(is_used), evidence, level, p)
    return profiles(counts.narrowed(is_used), np.ascontiguousarray(groups["documents"]), space)[1]


def _worth_keeping(
    old: np.ndarray, is_absent: np.ndarray, clock: int, room: int, p: Parameters
) -> np.ndarray:
    """Give up on the absent groups that are smallest for their time away."""
    worth = is_absent * old["documents"] / (clock - old["last_seen"])
    kept = np.flatnonzero(worth * p.patience > 1)
    # A slot with a great many groups must not make the tracker forget all that came before.
    room = max(room, p.remembered // 2)
    return np.sort(kept[np.argsort(-worth[kept], kind="stable")[:room]])


def _within_limit(state: TrackerState, p: Parameters) -> TrackerState:
    """Past the limit, forget the rarest quarter of the features, the oldest first."""
    if len(state.features) <= p.max_features:
        return state
    keep = np.zeros(len(state.features), bool)
    keep[np.argsort(state.features["found"], kind="stable")[-(p.max_features * 3 // 4) :]] = True
    strands, chains = (
        dataclasses.replace(m, counts=m.counts.masked(keep[m.counts.columns]).narrowed(keep))
        for m in (state.strands, state.chains)
    )
    return dataclasses.replace(state, features=state.features[keep], strands=strands, chains=chains)
