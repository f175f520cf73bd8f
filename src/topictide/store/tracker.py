"""The tracker's state as rows. A slot writes only what it changed."""

import numpy as np

from topictide.store.meta import Queries
from topictide.tracking.state import Background, ChainMemory, Changes, Tally, TrackerState

_INTEGERS, _FLOATS = "<i8", "<f4"


class Tracker(Queries):
    def load(self) -> TrackerState:
        rows = self._connection.execute("SELECT * FROM tracker_features ORDER BY feature")
        table = np.fromiter(rows, np.dtype((np.int64, 4))).reshape(-1, 4)
        chains = {
            chain: ChainMemory(
                np.frombuffer(features, _INTEGERS),
                np.frombuffer(counts, _FLOATS),
                documents,
                activity,
                np.frombuffer(course, _INTEGERS).reshape(-1, 2),
            )
            for chain, features, counts, documents, activity, course in self._connection.execute(
                "SELECT * FROM tracker_chains"
            )
        }
        background = Background(table[:, 0].copy(), table[:, 1:].copy())
        return TrackerState(Tally(**self._meta.get("tracker", {})), background, chains)

    def save(self, state: TrackerState, changes: Changes) -> None:
        self._meta.put("tracker", state.tally)
        rows = np.column_stack([changes.features, state.background.look_up(changes.features)])
        self._connection.executemany(
            "REPLACE INTO tracker_features VALUES (?, ?, ?, ?)", rows.tolist()
        )
        self._connection.executemany(
            "DELETE FROM tracker_features WHERE feature = ?",
            changes.forgotten_features[:, None].tolist(),
        )
        for chain in changes.chains:
            memory = state.chains.get(chain)
            if memory is None:
                self._connection.execute("DELETE FROM tracker_chains WHERE chain = ?", (chain,))
                continue
            self._connection.execute(
                "REPLACE INTO tracker_chains VALUES (?, ?, ?, ?, ?, ?)",
                (
                    chain,
                    memory.features.astype(_INTEGERS).tobytes(),
                    memory.counts.astype(_FLOATS).tobytes(),
                    memory.documents,
                    memory.activity,
                    memory.course.astype(_INTEGERS).tobytes(),
                ),
            )
