"""The state after a slot. It follows from the slot's terms and its stored rows alone."""

import numpy as np
from scipy import sparse

from topictide.matrices import top_columns
from topictide.tracking import rows
from topictide.tracking.decide import Decision
from topictide.tracking.evidence import Evidence
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.profiles import profiles, space_of
from topictide.tracking.state import GROUP, Memory, TrackerState


def update(state: TrackerState, evidence: Evidence, decision: Decision, p: Parameters) -> TrackerState:
    clock = state.clock + 1
    waiting = np.maximum(decision.strands, 0)
    strands = _remember(state.strands, evidence, waiting, decision.chains, decision.merges, {}, clock, p.strands, p)
    chains = _remember(state.chains, evidence, decision.chains, decision.chains, {}, decision.merges, clock, p.chains, p)
    return TrackerState(clock, evidence.total, evidence.features, strands, chains)


def _renamed(ids, merges):
    ids = ids.copy()
    for place in np.flatnonzero(np.isin(ids, list(merges))):
        ids[place] = merges[ids[place]]
    return ids


def _remember(memory, evidence, ids, chains, chain_merges, merges, clock, level: Level, p) -> Memory:
    old = memory.groups.copy()
    old["id"], old["chain"] = _renamed(old["id"], merges), _renamed(old["chain"], chain_merges)
    present = np.unique(ids[ids > 0])
    members = np.where(ids > 0, np.searchsorted(present, ids), -1)
    lone = np.flatnonzero(ids == 0)
    members[lone] = len(present) + np.arange(len(lone))
    new = np.zeros(len(present) + len(lone), GROUP)
    is_touched = np.isin(old["id"], present)
    touched = np.flatnonzero(is_touched)
    places, before = np.searchsorted(present, old["id"][touched]), old[touched]
    now = np.bincount(members + 1, minlength=len(new) + 1)[1:]
    new["id"][: len(present)] = present
    new["chain"][members[members >= 0]] = chains[members >= 0]
    new["documents"] = now + np.bincount(places, before["documents"], len(new))
    new["born"] = new["last_seen"] = clock
    np.minimum.at(new["born"], places, before["born"])
    faded = before["activity"] * level.fade ** (clock - before["last_seen"])
    new["activity"] = (1 - level.fade) * now / max(len(ids), 1) + np.bincount(places, faded, len(new))
    width = len(evidence.features)
    parts = rows.stacked(rows.from_matrix(memory.counts[touched]), rows.from_matrix(evidence.documents))
    counts = rows.summed(parts, np.append(places, members), len(new), width)
    counts = _heaviest(counts, level.features)
    is_used = np.zeros(width, bool)
    is_used[counts.columns] = True
    space = space_of(evidence.features[is_used], evidence.total, level, p)
    local = counts._replace(columns=(np.cumsum(is_used, dtype=np.uint32) - 1)[counts.columns])
    new["scale"] = profiles(local, np.ascontiguousarray(new["documents"]), space, np.zeros(len(space.weights)))[1]
    worth = old["documents"] / (clock - old["last_seen"]) * ~is_touched
    kept = np.flatnonzero(worth * level.patience > 1)
    room = max(level.remembered - len(new), 0)
    if len(kept) > room:
        kept = np.sort(kept[np.argsort(-worth[kept], kind="stable")[:room]])
    counts = rows.stacked(rows.from_matrix(memory.counts[kept]), counts)
    matrix = sparse.csr_array((counts.values, counts.columns.view(np.int32), counts.starts.astype(np.int32)), (len(kept) + len(new), width))
    return Memory(np.concatenate([old[kept], new]), matrix, max(memory.next_id, int(ids.max(initial=0)) + 1))


def _heaviest(counts, most):
    lengths = np.diff(counts.starts)
    keep = np.ones(len(counts.values), bool)
    for row in np.flatnonzero(lengths > most).tolist():
        a, b = counts.starts[row : row + 2]
        # Of equal counts the later stay, or a full group could learn no new feature.
        keep[a + np.argsort(counts.values[a:b], kind="stable")[: b - a - most]] = False
    return rows.Rows(np.append(0, np.cumsum(np.minimum(lengths, most))), counts.columns[keep], counts.values[keep])
