"""Forward-backward and Viterbi, for an HMM in which some steps may not stay in their state."""

from typing import NamedTuple

import numpy as np

from topictide.topics.kernels import allocating_kernel, inlined


class Lattice(NamedTuple):
    """The observations, each with the states that it is allowed to be in."""

    states: np.ndarray  # observations x candidates
    log_emissions: np.ndarray  # alike
    must_move: np.ndarray  # per observation: its state differs from that of the one before


class Posterior(NamedTuple):
    log_likelihood: float
    occupancy: np.ndarray  # observations x candidates: the probability of each
    moves: np.ndarray  # states x states: expected counts


def forward_backward(lattice: Lattice, start: np.ndarray, transitions: np.ndarray) -> Posterior:
    """At a step that must move, the row of `transitions` is scaled to sum to 1 without its stay.

    `moves` then includes the stays that such steps are expected to have refused, which makes
    its normalised rows Baum-Welch's exact update.
    """
    return Posterior(*_forward_backward(*lattice, start, transitions))


def viterbi(lattice: Lattice, start: np.ndarray, transitions: np.ndarray) -> np.ndarray:
    """Return the likeliest sequence of states."""
    return _viterbi(*lattice, start, transitions)


@inlined
def _chance(transitions: np.ndarray, source: int, target: int, must_move: bool) -> float:
    if not must_move:
        return transitions[source, target]
    if source == target:
        return 0.0
    return transitions[source, target] / (1 - transitions[source, source])


@allocating_kernel()
def _forward_backward(
    states: np.ndarray,
    log_emissions: np.ndarray,
    must_move: np.ndarray,
    start: np.ndarray,
    transitions: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    steps, width = states.shape
    # Emissions differ by thousands of nats, so sums are taken in logs, from their largest term.
    log_forward = np.empty((steps, width))
    shares = np.zeros((width, width))
    for j in range(width):
        log_forward[0, j] = np.log(start[states[0, j]]) + log_emissions[0, j]
    for step in range(1, steps):
        log_forward[step] = log_emissions[step]
        log_forward[step] += _arrivals(states, log_forward, must_move, transitions, step, shares)

    top = log_forward[-1].max()
    occupancy = np.zeros((steps, width))
    occupancy[-1] = np.exp(log_forward[-1] - top)
    total = occupancy[-1].sum()
    occupancy[-1] /= total
    moves = np.zeros_like(transitions)
    for step in range(steps - 1, 0, -1):
        _arrivals(states, log_forward, must_move, transitions, step, shares)
        for i in range(width):
            source = states[step - 1, i]
            for j in range(width):
                both = shares[j, i] * occupancy[step, j]
                occupancy[step - 1, i] += both
                moves[source, states[step, j]] += both
            if must_move[step]:
                stay = transitions[source, source]
                moves[source, source] += occupancy[step - 1, i] * stay / (1 - stay)
    return top + np.log(total), occupancy, moves


@allocating_kernel()
def _arrivals(
    states: np.ndarray,
    log_forward: np.ndarray,
    must_move: np.ndarray,
    transitions: np.ndarray,
    step: int,
    shares: np.ndarray,
) -> np.ndarray:
    """Return the log mass that reaches each candidate, and fill in where its shares come from."""
    before, sources = log_forward[step - 1], states[step - 1]
    leader = np.argmax(before)
    usual = np.exp(before - before[leader])
    arrivals = np.empty(len(before))
    for j in range(len(before)):
        target, top, weights = states[step, j], before[leader], usual
        if must_move[step] and target == sources[leader]:
            others = np.where(sources == target, -np.inf, before)
            top = max(others.max(), -1e300)
            weights = np.exp(others - top)
        for i in range(len(before)):
            shares[j, i] = weights[i] * _chance(transitions, sources[i], target, must_move[step])
        mass = max(shares[j].sum(), 1e-300)
        shares[j] /= mass
        arrivals[j] = top + np.log(mass)
    return arrivals


@allocating_kernel()
def _viterbi(
    states: np.ndarray,
    log_emissions: np.ndarray,
    must_move: np.ndarray,
    start: np.ndarray,
    transitions: np.ndarray,
) -> np.ndarray:
    steps, width = states.shape
    best = np.full((steps, width), -np.inf)
    came_from = np.zeros((steps, width), np.int64)
    for j in range(width):
        best[0, j] = np.log(start[states[0, j]]) + log_emissions[0, j]
    for step in range(1, steps):
        for j in range(width):
            for i in range(width):
                chance = _chance(transitions, states[step - 1, i], states[step, j], must_move[step])
                score = best[step - 1, i] + np.log(chance) + log_emissions[step, j]
                if score > best[step, j]:
                    best[step, j], came_from[step, j] = score, i
    path = np.empty(steps, np.int64)
    place = np.argmax(best[-1])
    for step in range(steps - 1, -1, -1):
        path[step] = states[step, place]
        place = came_from[step, place]
    return path
