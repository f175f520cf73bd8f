"""Tables of named arrays, in NumPy's .npy format. It holds no code."""

from collections.abc import Mapping
from io import BytesIO
from sqlite3 import Connection

import numpy as np


def load(connection: Connection, table: str) -> dict[str, np.ndarray]:
    rows = connection.execute(f"SELECT name, array FROM {table}")
    return {name: np.load(BytesIO(array), allow_pickle=False) for name, array in rows}


def save(connection: Connection, table: str, arrays: Mapping[str, np.ndarray]) -> None:
    for name, array in arrays.items():
        stored = BytesIO()
        np.save(stored, array, allow_pickle=False)
        connection.execute(f"REPLACE INTO {table} VALUES (?, ?)", (name, stored.getvalue()))
