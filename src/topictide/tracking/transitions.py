"""The chance that a chain appears in the next slot, learned from the stream so far."""

import numpy as np

from topictide.tracking.state import Tally

_BANDS = 12  # absences of 0, 1, 2 to 3, 4 to 7, ... slots


def log_odds(tally: Tally, absences: np.ndarray) -> np.ndarray:
    """Return the log odds that chains which have missed so many slots are in this one."""
    appeared, waited = _counts(tally)
    prior = 1 / (2 + 2.0 ** np.arange(_BANDS) - 1)
    chance = ((appeared + 2 * prior) / (waited + 2))[_band(absences)]
    return np.log(chance / (1 - chance))


def learn(tally: Tally, absences: np.ndarray, present: np.ndarray) -> None:
    appeared, waited = _counts(tally)
    bands = _band(absences)
    tally.appeared = (appeared + np.bincount(bands[present], minlength=_BANDS)).tolist()
    tally.waited = (waited + np.bincount(bands, minlength=_BANDS)).tolist()


def _counts(tally: Tally) -> tuple[np.ndarray, np.ndarray]:
    return np.array(tally.appeared or [0] * _BANDS), np.array(tally.waited or [0] * _BANDS)


def _band(absences: np.ndarray) -> np.ndarray:
    return np.minimum(np.frexp(absences)[1], _BANDS - 1)
