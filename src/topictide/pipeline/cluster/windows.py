"""Fit one window with the help of a cluster."""

from collections.abc import Sequence
from contextlib import suppress

from topictide.pipeline.cluster.connection import Connection, too_many_deaths
from topictide.pipeline.cluster.partitions import OnWorkers
from topictide.pipeline.cluster.remote import StateLost
from topictide.settings import Settings
from topictide.text.corpus import SlotTerms
from topictide.topics.window import WindowFit, fit_window

_ATTEMPTS = 4  # As many as Dask gives a task.


class Cluster:
    """Gives the results of `window.fit_window`. Call it from a thread for each window in flight."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._runner = OnWorkers(connection)
        self.compute = connection.compute

    def windows_at_once(self, settings: Settings) -> int:
        """Enough to fill the workers' threads, and one to cover the time spent in transit."""
        return -(-sum(self._connection.workers().values()) // settings.partitions) + 1

    def fit_window(self, slots: Sequence[SlotTerms], slot: int, settings: Settings) -> WindowFit:
        if settings.partitions == 1:
            return self._connection.compute(fit_window, slots, slot, settings)
        # A fit is repeatable, so starting it again needs no log of sweeps and no checkpoints.
        for _ in range(_ATTEMPTS):
            with suppress(StateLost):
                return fit_window(slots, slot, settings, self._runner)
        raise too_many_deaths()
