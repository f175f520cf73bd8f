"""Join the candidates into groups, the most alike first."""

from typing import NamedTuple

import numpy as np

from topictide.topics.kernels import kernel
from topictide.tracking import meaning
from topictide.tracking.candidates import Candidates, Groups
from topictide.tracking.neighbours import nearest
from topictide.tracking.parameters import Parameters
from topictide.tracking.profiles import profiles
from topictide.tracking.rows import Rows


def gather(
    candidates: Candidates, members: np.ndarray, p: Parameters, chains: np.ndarray | None = None
) -> np.ndarray:
    """Link at falling thresholds, and twice at the last. Different `chains` are slower to join."""
    lowest = candidates.level.join
    steps = int(np.log(lowest) / np.log(p.step))
    thresholds = [lowest / p.step**step for step in range(steps - 1, -1, -1)]
    return link(candidates, members, [*thresholds, lowest], p, chains)


def link(
    candidates: Candidates,
    members: np.ndarray,
    thresholds: list[float],
    p: Parameters,
    chains: np.ndarray | None = None,
) -> np.ndarray:
    """Take each row's group, or -1 if it takes no part, and return that after the joins.

    At each threshold in turn, every group with documents here asks to join the one most like it.
    """
    width, level = len(candidates.features), candidates.level
    present = np.bincount(members + 1)[1:] > 0
    members = np.append(present.cumsum() - 1, -1)[members]
    groups = candidates.pooled(members)
    is_active, moved = groups.now > 0, np.arange(len(groups.now))
    sides = np.zeros(len(moved), np.int64) if chains is None else chains
    # Long documents need no hint from their timing that they are on one event.
    heat = level.heat / candidates.evidence.length**2
    factors = _Factors(*map(float, (p.timing, heat, p.hot_documents, p.apart)))
    has_changed = True
    for threshold in thresholds:
        if has_changed:
            (asking,) = is_active.nonzero()
            vectors = profiles(groups.counts, groups.sizes, candidates.space)[0]
            near = nearest(vectors.select(asking), vectors, width, p.candidates, p.postings, asking)
            if groups.vectors.shape[1]:
                stream = candidates.evidence.vector_sums
                near[1][:] *= meaning.agreement(groups.vectors, asking, near[0], stream, p)
            hosts, fits = np.empty_like(asking), np.full(len(asking), -1.0)
            heats = np.zeros(len(is_active))
            _choose_hosts(
                asking,
                *near,
                groups,
                vectors,
                candidates.bursts,
                sides,
                factors,
                heats,
                hosts,
                fits,
            )
            is_active[asking] = fits >= p.step * thresholds[-1]
        (requests,) = (fits > threshold).nonzero()
        if has_changed := len(requests) > 0:
            requests = requests[(-fits[requests]).argsort(kind="stable")]
            moves = stars(asking[requests], hosts[requests], groups.past > 1)
            if chains is not None:
                sides = _of_the_largest(sides, groups.now, moves)
            groups, moved = groups.pooled(moves, width), moves[moved]
            is_active = np.bincount(moves, is_active) > 0
    return np.append(moved, -1)[members]


class _Factors(NamedTuple):
    """On the likeness of two groups. `Parameters` explains them."""

    timing: float
    heat: float
    hot_documents: float
    apart: float


@kernel
def _choose_hosts(
    asking: np.ndarray,
    found: np.ndarray,
    likeness: np.ndarray,
    groups: Groups,
    vectors: Rows,
    bursts: np.ndarray,
    chains: np.ndarray,
    by: _Factors,
    heats: np.ndarray,
    hosts: np.ndarray,
    fits: np.ndarray,
) -> None:
    """Choose each asking group's host among those `found`, by their likeness and their timing."""
    _, now, past, expected, _ = groups
    # A group's heat is the mean burst of its features, by the squares of their values.
    for group in range(len(heats) * (by.heat > 0)):
        total = weight = 0.0
        first, last = np.uint64(vectors.starts[group]), np.uint64(vectors.starts[group + 1])
        for entry in range(first, last if now[group] else first):
            square = vectors.values[entry] * vectors.values[entry]
            total, weight = total + square * bursts[vectors.columns[entry]], weight + square
        if weight:
            heats[group] = total / weight * now[group] / (now[group] + by.hot_documents)
    for place in range(len(asking)):
        one = asking[place]
        for rank in range(found.shape[1]):
            other, foreseen = found[place, rank], 1.0
            # A burst is seldom part of a group that has been quiet.
            if past[other] > 0:
                foreseen = min(foreseen, (expected[other] + now[other]) / now[one])
            if past[one] > 0 and now[other] > 0:
                foreseen = min(foreseen, (expected[one] + now[one]) / now[other])
            factor = 1 - by.timing * (1 - foreseen)
            # Two large groups whose words burst together are likely to be one event.
            factor *= 1 + by.heat * min(heats[one], heats[other])
            factor *= by.apart if past[one] > 1 and past[other] > 1 else 1.0
            fit = likeness[place, rank] * factor
            fit *= 1.0 if chains[one] == chains[other] else by.apart
            if fit > fits[place]:
                hosts[place], fits[place] = other, fit


def _of_the_largest(values: np.ndarray, sizes: np.ndarray, moves: np.ndarray) -> np.ndarray:
    order = sizes.argsort(kind="stable")
    pooled = np.empty(moves.max() + 1, values.dtype)
    pooled[moves[order]] = values[order]
    return pooled


def stars(guests: np.ndarray, hosts: np.ndarray, is_old: np.ndarray) -> np.ndarray:
    """Make the joins in order, and return where each group goes. None both joins and is joined."""
    own = np.arange(len(is_old))
    hubs = own.copy()
    _join_stars(guests, hosts, is_old, np.zeros(len(own), bool), np.zeros(len(own), bool), hubs)
    return ((hubs == own).cumsum() - 1)[hubs]


@kernel
def _join_stars(
    guests: np.ndarray,
    hosts: np.ndarray,
    is_old: np.ndarray,
    is_host: np.ndarray,
    has_old_guest: np.ndarray,
    hubs: np.ndarray,
) -> None:
    for request in range(len(guests)):
        guest, host = guests[request], hosts[request]
        if is_host[guest] or hubs[host] != host:
            continue
        # A new group is no bridge between two old ones that would not join by themselves.
        if is_old[guest] and not is_old[host]:
            if has_old_guest[host]:
                continue
            has_old_guest[host] = True
        hubs[guest], is_host[host] = host, True
