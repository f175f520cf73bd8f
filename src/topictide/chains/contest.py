"""One slot's contest: remembered chains and the window's themes compete for the documents."""

import numpy as np
from scipy import sparse

from topictide.chains import likelihood
from topictide.chains.affinity import affinities
from topictide.chains.evidence import Evidence
from topictide.chains.recall import Past
from topictide.matrices import group_sums

ROUNDS = 4
PRIOR_WEIGHT = 0.75
BACKGROUND_PRIOR = 0.02
PRIOR_FLOOR = 0.05
BIRTH = 2.5
RETURN = 1.0
ODDS = 1.0
FEWEST_DOCUMENTS = 3
JOIN = 0.18
MERGE = 0.3
TIMING = 0.5
TIMING_OLD = 0.5
SECOND = 1.0
ADAPT = 1.0
FACET = 0.33
TIGHT = 0.4
YIELD = 0.5
LARGER = 1.0


def log_priors(expected: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Return the log odds against the background of chains expected to have so many documents."""
    share = np.maximum(expected, PRIOR_FLOOR) / (2 * len(members))
    return PRIOR_WEIGHT * np.log(share) - np.log(BACKGROUND_PRIOR + ADAPT * np.mean(members < 0))


class Contest:
    """Hard EM over the rows of `past`, in which rows join one another or drop out."""

    def __init__(self, evidence: Evidence, past: Past, members: np.ndarray) -> None:
        self._evidence, self._past = evidence, past
        self.members = members  # each document's row, or -1
        self.leaders = np.arange(len(past.ids))  # the row that each has joined; -1 if it is out

    def settle(self, granularity: float) -> None:
        for done in range(ROUNDS):
            choices = self._assign()
            if done:
                self._drop_weak(choices, granularity)
            self._join(granularity)
        self._drop_weak(self._assign(), granularity)

    def counts(self) -> sparse.csr_array:
        """Each leader's features, past and present."""
        rows = len(self.leaders)
        now = group_sums(self._evidence.documents, self.members, rows)
        return now + group_sums(self._past.counts, self.leaders, rows)

    def sizes(self) -> np.ndarray:
        return np.bincount(self.members + 1, minlength=len(self.leaders) + 1)[1:]

    def pooled(self, values: np.ndarray) -> np.ndarray:
        """Add up the rows of `values` by leader."""
        sums = np.zeros((len(values) + 1, *values.shape[1:]))
        np.add.at(sums, self.leaders, values)
        return sums[:-1]

    def _assign(self) -> likelihood.Choices:
        n_documents = len(self.members)
        expected = self.sizes() + self.pooled(self._past.activity) * n_documents + PRIOR_FLOOR

        counts = self.counts()
        choices = likelihood.choose(
            self._evidence,
            counts,
            counts.sum(axis=1),
            log_priors(expected, self.members),
            self.members,
            log_priors(expected - 1, self.members),
        )
        self.members = choices.best
        return choices

    def _drop_weak(self, choices: likelihood.Choices, granularity: float) -> None:
        past = self._past
        gains = np.bincount(
            self.members + 1, choices.score - SECOND * choices.second_score, len(self.leaders) + 1
        )[1:]
        penalty = np.log(max(len(self.members), 2))
        weak = np.where(
            past.ids == 0,
            (gains < BIRTH * penalty / granularity) | (self.sizes() < FEWEST_DOCUMENTS),
            (past.absence > 0) & (gains + ODDS * past.log_odds < RETURN * penalty),
        )
        sizes = np.append(self.sizes(), 0)
        larger = sizes[choices.second] > LARGER * sizes[self.members]
        documents = self.sizes() + self.pooled(past.documents)
        focus = self.counts().max(axis=1).toarray() / np.maximum(documents, 1)
        larger &= focus[choices.second] > TIGHT
        spare = choices.score * FACET - choices.second_score * larger
        weak |= np.bincount(self.members + 1, spare, len(weak) + 1)[1:] < 0
        self._follow(np.where(weak, -1, np.arange(len(weak))))

    def _join(self, granularity: float) -> None:
        past = self._past
        sizes = self.sizes()
        documents = sizes + self.pooled(past.documents)
        rows = np.flatnonzero(documents)
        rows = rows[np.argsort(-documents[rows], kind="stable")]
        if len(rows) < 2:
            return
        fit = affinities(self._evidence, self.counts()[rows], documents[rows])
        old, sizes = past.ids[rows] > 0, sizes[rows]
        recent = sizes + self.pooled(past.activity)[rows] * len(self.members)
        timely = np.minimum(recent / np.maximum(sizes, 1)[:, None], 1)
        timely = np.where(old[:, None], timely.T, timely)
        timely = np.where(old[:, None] != old, 1 - TIMING * (1 - timely), 1.0)
        courses = np.column_stack([self.pooled(past.courses)[rows[old]], sizes[old]])
        courses = np.sqrt(courses / np.maximum(courses.sum(axis=1, keepdims=True), 1))
        timely[np.ix_(old, old)] = (1 - TIMING_OLD * (1 - courses @ courses.T)) * JOIN / MERGE
        fit *= timely
        # Nothing joins a chain on the evidence of a slot that neither is in.
        fit[np.ix_(sizes == 0, sizes == 0)] = 0
        fit = np.tril(fit, -1)

        hosts = np.arange(len(rows))
        for guest in np.flatnonzero(fit.max(axis=1) > JOIN * granularity**0.5):
            host = int(np.argmax(fit[guest]))
            if fit[guest, host] > JOIN * granularity**0.5:
                hosts[guest] = hosts[host]
                if old[guest] and not old[hosts[host]]:
                    old[hosts[host]] = True
                    fit[old, hosts[host]] = np.minimum(fit[old, hosts[host]], fit[old, guest])
        # Remembered chains come first, oldest first, so the lowest row keeps its id. But a chain
        # that was small all its life does not take over a large one: it only gives up its posts.
        lives = self.pooled(past.documents)[rows]
        longest = np.zeros(len(rows))
        np.maximum.at(longest, hosts, lives)
        fit_to_lead = lives >= YIELD * longest[hosts]
        oldest = np.full(len(rows), len(self.leaders))
        np.minimum.at(oldest, hosts[fit_to_lead], rows[fit_to_lead])
        moves = np.arange(len(self.leaders))
        moves[rows] = oldest[hosts]
        self.leaders[np.isin(self.leaders, rows[rows < oldest[hosts]])] = -1
        self._follow(moves)

    def _follow(self, moves: np.ndarray) -> None:
        moves = np.append(moves, -1)
        self.members, self.leaders = moves[self.members], moves[self.leaders]
