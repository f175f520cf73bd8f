"""Embeddings that the user has: in a field of each record, or as the rows of an array."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from topictide.errors import TopictideError
from topictide.records import Post, Skipped
from topictide.sources.fields.cells import MISSING_WORDS

if TYPE_CHECKING:  # Most inputs have no vectors, and are read without loading it.
    import numpy as np

MOST_DIMENSIONS = 8192
_AROUND_NUMBERS = re.compile(r"^\s*(?:array|c)\(|dtype=\w+|np\.float\d+|[\[\](){},;]")


def as_vector(cell: Any) -> bytes | None:
    """Take a list of numbers, or its spelling in a table. An empty or missing one is None."""
    import numpy as np

    from topictide.vectors import USERS_MARK, packed

    if isinstance(cell, str):
        if "..." in cell:
            raise ValueError("was cut short with ... when it was saved; save it as a list")
        cell = None if cell.strip() in MISSING_WORDS else _AROUND_NUMBERS.sub(" ", cell).split()
    try:
        vector = np.array([] if cell is None else cell, float)
    except (ValueError, TypeError, OverflowError):
        raise ValueError("is not a list of numbers") from None
    if not vector.size or not np.isfinite(vector).any():
        return None
    if vector.ndim != 1 or not 1 < len(vector) <= MOST_DIMENSIONS or not np.isfinite(vector).all():
        raise ValueError(f"is not a list of 2 to {MOST_DIMENSIONS:,} numbers")
    return packed(USERS_MARK, vector)


def is_array(embeddings: Any) -> bool:
    """Tell the vectors themselves from the name of a model."""
    if isinstance(embeddings, str | os.PathLike):
        return os.fspath(embeddings).lower().endswith(".npy")
    return isinstance(embeddings, Iterable) and not isinstance(embeddings, bytes)


def read_array(given: Any) -> "np.ndarray":
    import numpy as np

    is_file = isinstance(given, str | os.PathLike)
    try:
        if is_file:
            array = np.load(os.path.expanduser(given), mmap_mode="r", allow_pickle=False)  # noqa: PTH111
        else:
            array = np.asarray(given)
            array = np.vstack([*array]) if array.dtype == object else array  # a column of lists
    except OSError as error:
        raise TopictideError(f"--embeddings {given}: {error.strerror}") from error
    except (ValueError, TypeError, EOFError):
        array = None
    if not isinstance(array, np.ndarray) or array.ndim != 2 or array.dtype.kind not in "fiu":
        name = f"--embeddings {given}" if is_file else "--embeddings"
        raise TopictideError(f"{name}: give an array of numbers, with a row for each record")
    return array


def with_rows(records: Iterable[Post | Skipped], array: "np.ndarray") -> Iterator[Post | Skipped]:
    """A skipped record has its row too."""
    count = 0
    for count, record in enumerate(records, 1):
        if isinstance(record, Post) and count <= len(array):
            try:
                record.vector = as_vector(array[count - 1])
            except ValueError as error:
                raise TopictideError(f"--embeddings: row {count:,} {error}") from None
        yield record
    if count != len(array):
        raise TopictideError(
            f"--embeddings has {len(array):,} rows, and the input {count:,} records: give one "
            "for each in the same order, or put them in a column and use --vector-field"
        )
