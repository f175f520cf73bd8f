"""Which chain and strand each of a slot's documents belongs to."""

from typing import NamedTuple

import numpy as np

from topictide.tracking import rows
from topictide.tracking.evidence import Evidence
from topictide.tracking.field import Field, recall
from topictide.tracking.linkage import link, thresholds
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.profiles import profiles
from topictide.tracking.scoring import score
from topictide.tracking.state import TrackerState


class Decision(NamedTuple):
    chains: np.ndarray  # per worded document; -1 for none
    strands: np.ndarray
    merges: dict[int, int]
    splits: dict[int, int]


def _gather(field: Field, level: Level, p: Parameters, sides=None) -> np.ndarray:
    n_old = len(field.groups)
    members = np.arange(len(field.now))
    if level.first < 0.9:
        members[:n_old] = -1
        members = n_old + link(field, members, thresholds(0.75, level.first, p), level, p, sides)
        members[:n_old] = np.arange(n_old)
    return link(field, members, thresholds(0.75, level.join, p), level, p, sides)


def _sums(members, values):
    return np.bincount(members + 1, values, len(members) + 1)[1:]


def _leaders(field: Field, members: np.ndarray, share: float) -> np.ndarray:
    """Per group: its oldest remembered row that is not far smaller than the largest, or -1."""
    n_old = len(field.groups)
    own, past = members[:n_old], field.past[:n_old] * (field.groups["id"] > 0)
    largest = np.zeros(len(members) + 1)
    np.maximum.at(largest, own, past)
    able = np.flatnonzero((past > 0) & (past >= share * largest[own]) & (own >= 0))[::-1]
    leaders = np.full(len(members) + 1, -1)
    leaders[own[able]] = able
    return leaders


def _plurality(groups, values, weights, n_groups):
    known = groups >= 0
    width = values.max(initial=0) + 2
    pairs, places = np.unique(groups[known] * width + values[known] + 1, return_inverse=True)
    votes = np.bincount(places, weights[known], len(pairs))
    order = np.argsort(votes, kind="stable")
    winners, most = np.full(n_groups + 1, -1), np.zeros(n_groups + 1)
    winners[pairs[order] // width], most[pairs[order] // width] = pairs[order] % width - 1, votes[order]
    return winners, most


def find_chains(state, evidence, p):
    field = recall(state.chains, evidence, state.clock, p.chains, p)
    n_old = len(field.groups)
    members = _gather(field, p.chains, p)
    for round in range(p.rounds):
        if round:
            members = link(field, members, [p.chains.join] * p.repeats, p.chains, p)
        sizes = np.append(_sums(members, field.now + field.past), 0)
        members = np.where((sizes[members] < p.fewest) & (field.past == 0), -1, members)
        members[n_old:] = score(field, members, p).chain
    now, past = _sums(members, field.now), _sums(members, field.past)
    own = members[:n_old]
    swept = (now[own] > p.takeover * past[own]) & (field.groups["born"] < state.clock)
    members[:n_old][swept] = -1
    leaders = _leaders(field, members, p.lead_share)
    ids = np.append(field.groups["id"], 0)[leaders]
    new = np.flatnonzero((ids[:-1] == 0) & (now >= p.fewest))
    ids[new] = state.chains.next_id + np.arange(len(new))
    ids[ids == 0] = -1
    hosts = ids[members[:n_old]]
    merged = (hosts > 0) & (hosts < field.groups["id"])
    return ids[members[n_old:]], dict(zip(field.groups["id"][merged].tolist(), hosts[merged].tolist()))


def _closeness(field, members):
    n_old, n = len(field.groups), members.max(initial=-1) + 1
    from scipy import sparse
    w = len(field.features)
    sizes = _sums(members, field.now + field.past)[:n]
    g = rows.summed(field.counts, members, n, w)
    G = sparse.csr_array((g.values * field.space.weights[g.columns], g.columns.astype(np.int32), g.starts), (n, w))
    c = field.counts
    D = sparse.csr_array((c.values * field.space.weights[c.columns], c.columns.astype(np.int32), c.starts), (len(members), w))[n_old:]
    own = members[n_old:]
    G.sort_indices()
    r = np.repeat(np.arange(len(own)), np.diff(D.indptr))
    dot = np.bincount(r, D.data * G[own[r], D.indices], len(own))
    dd = np.bincount(r, D.data**2, len(own))
    gg = G.power(2).sum(axis=1)[own]
    return (dot - dd) / np.sqrt(np.maximum((gg - 2 * dot + dd) * dd, 1e-6))


def decide(state: TrackerState, evidence: Evidence, copies: np.ndarray, p: Parameters) -> Decision:
    chains, merges = find_chains(state, evidence, p)
    field = recall(state.strands, evidence, state.clock, p.strands, p)
    n_old = len(field.groups)
    sides = np.append([merges.get(c, c) for c in field.groups["chain"].tolist()], chains).astype(int)
    members = _gather(field, p.strands, p, sides if p.strands.across < 1 else None)
    leaders = _leaders(field, members, 1.0)
    n_groups = len(members)
    own = members[n_old:].copy()
    past = _sums(members, field.past)

    def standing(own):
        now = np.bincount(own + 1, minlength=n_groups + 1)[1:]
        posts = np.bincount(own + 1, copies, n_groups + 1)[1:]
        return np.where(np.append((now + past > 1) | (posts >= p.viral_copies), False)[own], own, -1)

    own = standing(own)
    votes = np.where(chains < 0, p.none_vote, 1.0)
    homes, most = _plurality(own, chains, votes, n_groups)
    homes[:-1][most[:-1] < p.majority * np.bincount(own + 1, votes, n_groups + 1)[1:]] = -1
    own[(homes[own] != chains) & ((chains >= 0) | (homes[own] >= 0)) & (_closeness(field, members) < p.follow)] = -1
    own = standing(own)
    now = np.bincount(own + 1, minlength=n_groups + 1)[1:]
    homeless = np.flatnonzero((homes[:-1] < 0) & (now > 0))
    first_new = state.chains.next_id
    homes[homeless] = max(chains.max(initial=0) + 1, first_new) + np.arange(len(homeless))
    chains = np.where(own >= 0, homes[own], chains)

    # New chains made mostly of an old strand.
    splits = {}
    n_new = chains.max(initial=0) + 1 - first_new
    if n_new > 0:
        new = np.where(chains >= first_new, chains - first_new, -1)
        main, most = _plurality(new, own, np.ones(len(own)), n_new)
        size = np.bincount(new + 1, minlength=n_new + 1)[1:]
        rows_ = leaders[main[:-1]]
        parents = np.append(sides[:n_old], 0)[rows_] * (2 * most[:-1] >= size)
        known = dict(zip(state.chains.groups["id"].tolist(), state.chains.groups["documents"].tolist()))
        ids = np.zeros(n_new, int)
        for k in np.flatnonzero(parents > 0).tolist():
            if parents[k] in known and 2 * field.past[rows_[k]] >= known[parents[k]] and size[k] <= p.takeover * known[parents[k]]:
                ids[k] = parents[k]
        posts = np.bincount(new + 1, copies, n_new + 1)[1:]
        born = np.flatnonzero((ids == 0) & (size > 0))
        ids[born[np.argsort(-posts[born], kind="stable")]] = first_new + np.arange(len(born))
        splits = {int(ids[k]): int(parents[k]) for k in born if parents[k] > 0}
        chains = np.where(new >= 0, ids[new], chains)
    present = set(chains.tolist())
    merges = {a: b for a, b in merges.items() if b in present}
    ids = np.append(field.groups["id"], 0)[leaders]
    posts = np.bincount(own + 1, copies, n_groups + 1)[1:]
    born = np.flatnonzero((ids[:-1] == 0) & (now > 0))
    ids[born[np.argsort(-posts[born], kind="stable")]] = state.strands.next_id + np.arange(len(born))
    ids[-1] = -1
    return Decision(chains, ids[own], merges, splits)
