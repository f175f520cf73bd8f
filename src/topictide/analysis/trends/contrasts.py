"""What is compared, and what is held fixed, as columns of a regression."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from topictide import slots
from topictide.errors import TopictideError

MOST_VALUES = 300  # of the fields that are compared, and of those that are adjusted for
_FEW_NUMBERS = 12  # values of a number are groups, such as ratings
_STEPS = {"year": "1y", "month": "1mo", "week": "1w", "day": "1d", "hour": "1h", "minute": "1m"}


class Contrast(NamedTuple):
    name: str
    x: np.ndarray


def over_time(times: np.ndarray) -> Contrast:
    """The step is the longest that the posts span twice, but for a few stray dates."""
    span = np.ptp(np.quantile(times, [0.01, 0.99]))
    step = next((n for n, s in _STEPS.items() if span >= 2 * slots.duration(s)), "minute")
    return Contrast(f"per {step}", (times - np.median(times)) / slots.duration(_STEPS[step]))


def is_a_quantity(values: pl.Series) -> bool:
    return values.dtype.is_numeric() and values.n_unique() > _FEW_NUMBERS


def between(name: str, values: pl.Series) -> Iterator[Contrast]:
    """Set two values against each other, and each of more against all the others."""
    if is_a_quantity(values):
        yield Contrast(f"per unit of {name}", values.to_numpy() - values.to_numpy().mean())
        return
    is_list = values.dtype == pl.List
    levels = (values.explode() if is_list else values).drop_nulls().unique().sort().to_list()
    if not 2 - is_list <= len(levels) <= MOST_VALUES:
        raise TopictideError(
            f"--by {name}: it has {len(levels):,} values among these posts, "
            f"and from 2 to {MOST_VALUES} can be compared"
        )
    if len(levels) == 2 and not is_list:
        yield Contrast(f"{levels[1]} vs {levels[0]}", (values == levels[1]).to_numpy() * 1.0)
        return
    for level in levels:
        has = values.list.contains(level) if is_list else values == level
        yield Contrast(f"{level} vs others", has.to_numpy() * 1.0)


def controls(size: int, columns: dict[str, pl.Series], *more: np.ndarray) -> sparse.csr_array:
    """Return a constant, each quantity, and a column for each value of the other fields."""
    dense, dummies = [np.ones(size), *more], []
    for values in columns.values():
        if is_a_quantity(values):
            numbers = values.cast(pl.Float64)
            scaled = ((numbers - numbers.mean()) / numbers.std()).fill_null(0)
            dense += [scaled.to_numpy(), values.is_null().to_numpy() * 1.0]
        else:
            places = numbered(values)
            dummies.append(sparse.csr_array((np.ones(size), (np.arange(size), places))))
    if sum(one.shape[1] for one in dummies) > MOST_VALUES:
        raise TopictideError(
            f"--adjust {', '.join(columns)}: that is over {MOST_VALUES} values; "
            "for a field such as the author, see --unit"
        )
    return sparse.csr_array(sparse.hstack([sparse.csr_array(np.column_stack(dense)), *dummies]))


def numbered(values: pl.Series) -> np.ndarray:
    """A missing value is 0."""
    texts = values.list.sort().list.join("\0") if values.dtype == pl.List else values
    return texts.rank("dense").fill_null(0).cast(pl.Int64).to_numpy()
