"""Join a field's rows into groups, the most alike first."""

import numpy as np
from numba import njit

from topictide.tracking.field import Field, Groups
from topictide.tracking.neighbours import nearest
from topictide.tracking.parameters import Parameters
from topictide.tracking.profiles import profiles, weighted_means
from topictide.tracking.rows import Rows


def gather(field: Field, p: Parameters, chains: np.ndarray | None = None) -> np.ndarray:
    """Return each row's group. Rows of different `chains` are slower to join."""
    level, n_old = field.level, len(field.recalled)
    members = np.arange(len(field.rows.now))
    if level.first < p.highest:
        # The slot's own groups form first, or a new event would trickle into an old chain.
        members[:n_old] = -1
        members = n_old + link(field, members, falling_to(level.first, p), p, chains)
        members[:n_old] = np.arange(n_old)
    return link(field, members, falling_to(level.join, p), p, chains)


def falling_to(lowest: float, p: Parameters) -> list[float]:
    steps = int(np.log(lowest / p.highest) / np.log(p.step))
    return [lowest / p.step**step for step in range(steps, 0, -1)] + [lowest] * p.repeats


def link(
    field: Field,
    members: np.ndarray,
    thresholds: list[float],
    p: Parameters,
    chains: np.ndarray | None = None,
) -> np.ndarray:
    """Take each row's group, or -1 if it takes no part, and return that after the joins.

    At each threshold in turn, every group with documents here asks to join the one most like it.
    """
    width = len(field.features)
    members = np.unique(np.append(members, -1), return_inverse=True)[1][:-1] - 1
    groups = field.pooled(members)
    is_hopeful = groups.now > 0
    for threshold in thresholds:
        asking = np.flatnonzero(is_hopeful)
        if not len(asking):
            break
        vectors = profiles(groups.counts, groups.sizes, field.space)[0]
        found, fits = nearest(
            vectors.select(asking), vectors, width, p.candidates, p.postings, asking
        )
        fits = fits * _readiness(field, groups, vectors, asking[:, None], found, p)
        if chains is not None:
            fits *= np.where(chains[asking, None] == chains[found], 1, field.level.across)
        best = np.arange(len(asking)), fits.argmax(axis=1)
        hosts, fits = found[best], fits[best]
        is_hopeful[asking[fits < p.hope * thresholds[-1]]] = False
        wishes = np.argsort(-fits, kind="stable")[: np.count_nonzero(fits > threshold)]
        if not len(wishes):
            if threshold == thresholds[-1]:
                break
            continue
        hubs = _stars(asking[wishes], hosts[wishes], groups.past > 1)
        moves = (np.cumsum(hubs == np.arange(len(hubs))) - 1)[hubs]
        if chains is not None:
            chains = _of_the_largest(chains, groups.now, moves)
        groups, members = groups.pooled(moves, width), np.append(moves, -1)[members]
        is_hopeful = np.bincount(moves, is_hopeful) > 0
    return members


def _readiness(
    field: Field, groups: Groups, vectors: Rows, one: np.ndarray, other: np.ndarray, p: Parameters
) -> np.ndarray:
    """Return what the timing of these pairs of groups does to their likeness."""
    level, (_, now, past, expected) = field.level, groups
    length = field.evidence.length
    # A burst is seldom part of a group that has been quiet.
    room = np.where(past > 0, expected + now + level.grace, np.inf)
    foreseen = np.minimum(room[other] / now[one], room[one] / np.maximum(now[other], 1e-9))
    factors = 1 - level.timing * (1 - np.minimum(foreseen, 1))
    if level.heat:
        # Two large groups whose words burst together are likely to be one event. Long
        # documents need no such hint.
        heat = weighted_means(vectors, field.bursts) * now / (now + p.hot_documents)
        factors *= 1 + level.heat / length**2 * np.minimum(heat[one], heat[other])
    factors *= np.where((past[one] > 1) & (past[other] > 1), level.merge, 1)
    return factors * length**level.length_power


def _of_the_largest(values: np.ndarray, sizes: np.ndarray, moves: np.ndarray) -> np.ndarray:
    order = np.argsort(sizes, kind="stable")
    pooled = np.empty(moves.max() + 1, values.dtype)
    pooled[moves[order]] = values[order]
    return pooled


@njit(cache=True, nogil=True)
def _stars(guests: np.ndarray, hosts: np.ndarray, is_old: np.ndarray) -> np.ndarray:
    """Grant the wishes in order, and return each group's hub. No guest is also a host."""
    hubs, is_host = np.arange(len(is_old)), np.zeros(len(is_old), np.bool_)
    has_old_guest = np.zeros(len(is_old), np.bool_)
    for wish in range(len(guests)):
        guest, host = guests[wish], hosts[wish]
        if is_host[guest] or hubs[host] != host:
            continue
        # A new group is no bridge between two old ones that would not join by themselves.
        if is_old[guest] and not is_old[host]:
            if has_old_guest[host]:
                continue
            has_old_guest[host] = True
        hubs[guest], is_host[host] = host, True
    return hubs
