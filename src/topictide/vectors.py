"""A post's embedding as it is stored: a mark of what it was made from, and a byte a dimension."""

from collections.abc import Sequence

import numpy as np

MARK_BYTES = 8
USERS_MARK = bytes(MARK_BYTES)


def narrowed(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to fill a byte, since only its direction counts."""
    peaks = np.abs(vectors).max(axis=1, keepdims=True, initial=0)
    return np.rint(vectors / np.where(peaks, peaks, 1) * 127).astype(np.int8)


def widened(rows: np.ndarray) -> np.ndarray:
    """Return float32 rows of length one, or of zeros. `narrowed` gives the bytes back."""
    squares = np.einsum("ij,ij->i", rows, rows, dtype=np.int64)
    return rows / np.sqrt(np.maximum(squares, 1)).astype(np.float32)[:, None]


def packed(mark: bytes, vector: np.ndarray) -> bytes:
    return mark + narrowed(vector[None]).tobytes()


def unpacked(stored: Sequence[bytes | None]) -> np.ndarray | None:
    """Return a row for each, of zeros where there is no vector; or None if there is none at all."""
    size = max((len(each) for each in stored if each), default=0)
    if size <= MARK_BYTES:
        return None
    whole = b"".join((each or b"").ljust(size, b"\0") for each in stored)
    return widened(np.frombuffer(whole, np.int8).reshape(-1, size)[:, MARK_BYTES:])
