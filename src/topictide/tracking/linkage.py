"""Join a field's rows into groups, the most alike first."""

import numpy as np
from numba import njit

from topictide.tracking import rows
from topictide.tracking.field import Field
from topictide.tracking.parameters import Level, Parameters
from topictide.tracking.profiles import profiles


def thresholds(highest: float, lowest: float, p: Parameters) -> list[float]:
    steps = int(np.log(lowest / highest) / np.log(p.step)) if highest > lowest else 0
    return [lowest / p.step**step for step in range(steps, 0, -1)] + [lowest] * p.repeats


def link(
    field: Field, members: np.ndarray, steps: list[float], level: Level, p: Parameters, sides: np.ndarray | None = None
) -> np.ndarray:
    """Take each row's group, or -1 if it takes no part, and return that after the joins."""
    width = len(field.features)
    used, members = np.unique(np.append(members, -1), return_inverse=True)
    members, n_groups = members[:-1] - 1, len(used) - 1
    counts = rows.summed(field.counts, members, n_groups, width)
    now, past, expected = (
        np.bincount(members + 1, values, n_groups + 1)[1:] for values in (field.now, field.past, field.expected)
    )
    scale = field.evidence.length**level.length_power
    side = np.full(n_groups + 1, -1)
    if sides is not None:
        side[members] = sides
    side = side[:-1]
    is_open = now > 0
    for threshold in steps:
        asked = np.flatnonzero(is_open)
        if not len(asked):
            break
        vectors, _, bursts = profiles(counts, now + past, field.space, field.bursts)
        wanted = np.ones(width, bool)
        index = rows.inverted(vectors, wanted, vectors.values, p.postings)[0]
        found, fit = rows.nearest(vectors, asked, index, n_groups, p.candidates, True)
        one = asked[:, None]
        heat = bursts * now / (now + p.hot_documents) * np.minimum((now + 2 * expected) / (now + past), 1) ** level.fresh
        fit = fit * scale * (1 + level.heat * np.minimum(heat[one], heat[found]))
        ready = np.where(past > 0, expected + level.vouch * now + level.grace, np.inf)
        together = np.minimum(ready[found] / now[one], ready[one] / np.maximum(now[found], 1e-9))
        fit *= 1 - level.timing * (1 - np.minimum(together, 1))
        fit *= np.where((past[one] > 1) & (past[found] > 1), level.merge, 1)
        if sides is not None:
            fit *= np.where((side[one] != side[found]), level.across, 1)
        best = np.arange(len(asked)), fit.argmax(axis=1)
        found, fit = found[best], fit[best]
        is_open[asked[fit < 0.9 * steps[-1]]] = False
        order = np.argsort(-fit, kind="stable")[: np.count_nonzero(fit > threshold)]
        if not len(order):
            if threshold == steps[-1]:
                break
            continue
        hubs = _stars(asked[order], found[order], past > 1)
        is_hub = hubs == np.arange(n_groups)
        moves = (np.cumsum(is_hub) - 1)[hubs]
        n_groups = int(is_hub.sum())
        counts = rows.summed(counts, moves, n_groups, width)
        if sides is not None:
            heaviest = np.argsort(now, kind="stable")
            new_side = np.empty(n_groups, int)
            new_side[moves[heaviest]] = side[heaviest]
            side = new_side
        now, past, expected = (np.bincount(moves, values) for values in (now, past, expected))
        is_open = np.bincount(moves, is_open) > 0
        members = np.append(moves, -1)[members]
    return members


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
