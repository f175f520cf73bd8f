"""One slot's contest: remembered chains and the window's themes compete for the documents."""

import numpy as np
from scipy import sparse

from topictide.matrices import group_sums, row_of_entries
from topictide.tracking import joining, likelihood
from topictide.tracking.affinity import are_related
from topictide.tracking.candidates import Past
from topictide.tracking.evidence import Evidence

ROUNDS = 4
PRIOR_WEIGHT = 0.75
PRIOR_FLOOR = 0.05  # documents: any chain can come back
BACKGROUND_FLOOR = 0.02
# As in BIC, a chain pays log(documents) times these to be born, and to come back.
BIRTH = 4.0
RETURN = 1.0
FEWEST_DOCUMENTS = 3
FACET = 0.33  # of a chain's score: if larger stories give its documents as much, it is theirs
FOCUS = 0.4  # of a chain's documents share a feature if it is a story, and not a field of news


def log_priors(expected: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Return the log odds against the background of chains expected to have so many documents."""
    share = np.maximum(expected, PRIOR_FLOOR) / (2 * len(members))
    return PRIOR_WEIGHT * np.log(share) - np.log(BACKGROUND_FLOOR + np.mean(members < 0))


class Contest:
    """Hard EM over the rows of `past`, in which rows join one another or drop out."""

    def __init__(self, evidence: Evidence, past: Past, members: np.ndarray) -> None:
        self._evidence, self.past = evidence, past
        self.members = members  # each document's row, or -1
        self.leaders = np.arange(len(past.ids))  # the row that each has joined; -1 if it is out

    def settle(self, granularity: float) -> None:
        for done in range(ROUNDS):
            choices = self._assign()
            if done:
                self._drop_weak(choices, granularity)
            self._join(granularity)
        self._drop_weak(self._assign(), granularity)
        self._release_strangers()

    def counts(self) -> sparse.csr_array:
        """Each leader's features, past and present."""
        rows = len(self.leaders)
        now = group_sums(self._evidence.documents, self.members, rows)
        return now + group_sums(self.past.counts, self.leaders, rows)

    def sizes(self) -> np.ndarray:
        return np.bincount(self.members + 1, minlength=len(self.leaders) + 1)[1:]

    def pooled(self, values: np.ndarray) -> np.ndarray:
        """Add up the rows of `values` by leader."""
        sums = np.zeros((len(values) + 1, *values.shape[1:]))
        np.add.at(sums, self.leaders, values)
        return sums[:-1]

    def _assign(self) -> likelihood.Choices:
        n_documents = len(self.members)
        expected = self.sizes() + self.pooled(self.past.activity) * n_documents + PRIOR_FLOOR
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
        past = self.past
        gains = self._summed(choices.score - choices.second_score)
        penalty = np.log(max(len(self.members), 2))
        weak = np.where(
            past.ids == 0,
            (gains < BIRTH * penalty / granularity) | (self.sizes() < FEWEST_DOCUMENTS),
            (past.absence > 0) & (gains + past.log_odds < RETURN * penalty),
        )
        weak |= self._facets(choices, granularity)
        self._follow(np.where(weak, -1, np.arange(len(weak))))

    def _facets(self, choices: likelihood.Choices, granularity: float) -> np.ndarray:
        """Mark the likes of "prayers for the victims", whose documents are about larger stories."""
        sizes, counts = self.sizes(), self.counts()
        commonest = np.zeros(len(sizes))
        np.maximum.at(commonest, row_of_entries(counts), counts.data)
        focused = commonest > FOCUS * (sizes + self.pooled(self.past.documents))
        hosts = np.append(sizes * focused, 0)[choices.second]
        elsewhere = choices.second_score * (hosts > np.append(sizes, 0)[self.members])
        return self._summed(elsewhere) > FACET * granularity**0.5 * self._summed(choices.score)

    def _summed(self, per_document: np.ndarray) -> np.ndarray:
        return np.bincount(self.members + 1, per_document, len(self.leaders) + 1)[1:]

    def _join(self, granularity: float) -> None:
        past, sizes = self.past, self.sizes()
        before = self.pooled(past.documents)
        rows = np.flatnonzero(sizes + before)
        rows = rows[np.argsort(-(sizes + before)[rows], kind="stable")]
        if len(rows) < 2:
            return
        groups = joining.Groups(
            rows=rows,
            counts=self.counts()[rows],
            now=sizes[rows],
            before=before[rows],
            expected=self.pooled(past.activity)[rows] * len(self.members),
            courses=self.pooled(past.courses)[rows],
        )
        leaders = joining.join(self._evidence, groups, granularity)
        # A chain that gives way to a younger one hands over this slot's documents, not its past.
        self.leaders[np.isin(self.leaders, rows[rows < leaders])] = -1
        moves = np.arange(len(self.leaders))
        moves[rows] = leaders
        self._follow(moves)

    def _release_strangers(self) -> None:
        """A small chain can be swept up by a story that it never was about. Leave it dormant."""
        past, sizes = self.past, np.append(self.sizes(), 0)
        others = (self.sizes() + self.pooled(past.documents))[self.leaders] - past.documents
        rows = np.flatnonzero(
            (past.ids > 0) & (sizes[self.leaders] > 0) & (others > past.documents)
        )
        if not len(rows):
            return
        own, hosts = (past.counts[rows], past.documents[rows]), self.leaders[rows]
        story = self.counts()[hosts] - own[0], others[rows]
        # Where two chains meet, each knows half of the new posts, but little of the other's past.
        now = group_sums(self._evidence.documents, self.members, len(past.ids))[hosts], sizes[hosts]
        related = are_related(self._evidence, own, story) | are_related(self._evidence, own, now)
        self.past = past.without(rows[~related])
        old = np.flatnonzero((self.past.ids > 0) & (self.leaders >= 0))[::-1]
        moves = np.arange(len(self.leaders))
        moves[self.leaders[old]] = old  # the oldest that is left comes last, and leads
        self._follow(moves)

    def _follow(self, moves: np.ndarray) -> None:
        moves = np.append(moves, -1)
        self.members, self.leaders = moves[self.members], moves[self.leaders]
