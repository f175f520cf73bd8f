"""The link to a Dask scheduler, with its failures put as errors that say what to do."""

import importlib.metadata
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from threading import Condition
from typing import Any, Self

import dask
from distributed import Client, KilledWorker

from topictide.errors import TopictideError
from topictide.pipeline.cluster import remote

_CONNECT_SECONDS = 4
_FIRST_WORKER_SECONDS = 3  # Workers that were started with the command need a moment to join.
_LAST_WORKER_SECONDS = 60  # Time for Dask to restart a worker, or for the user to.
_LAST_CALL_SECONDS = 3
_POLL_SECONDS = 0.25


class _Client(Client):
    """A client that leaves nothing behind, even if it never connects or loses its scheduler."""

    def start(self, **options: Any) -> None:
        try:
            super().start(**options)
        except BaseException:
            self.end()
            raise

    def end(self) -> None:
        try:
            self.close()
        finally:
            # `close` leaves the loop's thread running if the client has already closed itself.
            self._loop_runner.stop()

    def __del__(self) -> None:
        """Don't close here: the collector may run while another client holds Dask's loop lock."""


class Connection:
    """A checked client, which several threads may use at once."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._closed, self._calls, self._calls_changed = False, 0, Condition()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self._client = self._open()
            stack.callback(self._client.end)
            # A window travels inside its task, so that the scheduler can send it out again.
            stack.enter_context(
                dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 TB"})
            )
            self.workers(_FIRST_WORKER_SECONDS)
            self._check_versions()
            # The scheduler forgets a client's tasks when it goes, even by a kill.
            self.lease = self._client.submit(int, pure=False)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        # A call that is under way when the client closes may never return.
        with self._calls_changed:
            self._closed = True
            self._calls_changed.wait_for(lambda: not self._calls, _LAST_CALL_SECONDS)
        self._stack.close()

    def workers(self, patience: float = _LAST_WORKER_SECONDS) -> dict[str, int]:
        """Return each worker's address and number of threads, waiting if there are none."""
        deadline = time.monotonic() + patience
        with self._scheduler_alive():
            while not (threads := self._client.nthreads()):
                if self._closed or time.monotonic() > deadline:
                    raise TopictideError(
                        f"the cluster at {self._address} has no workers: "
                        f"start one with `dask worker {self._address}`"
                    )
                time.sleep(_POLL_SECONDS)
        return threads

    def compute(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call a function on any worker. If that one dies, the scheduler gives it to another."""
        with self._scheduler_alive():
            future = self._client.submit(remote.compute, remote.pack(function, *args), pure=False)
            while True:
                try:
                    return remote.unpack(future.result(4 * _POLL_SECONDS))
                except TimeoutError:
                    self.workers()
                except KilledWorker as error:
                    raise too_many_deaths() from error

    def on_workers(
        self, addresses: list[str], function: Callable[..., Any], *args: Any
    ) -> dict[str, Any]:
        """Call a function on each of these workers. One that fails gives its exception."""
        with self._scheduler_alive():
            return self._client.run(function, *args, workers=addresses, on_error="return")

    def _open(self) -> _Client:
        try:
            if not isinstance(self._address, str) or not self._address.strip():
                # Dask would take that as a wish for a new cluster.
                raise ValueError("no address")
            return _Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise TopictideError(
                f"--cluster {self._address!r} can't be used ({error}): "
                "give the address that `dask scheduler` prints, such as tcp://HOST:8786"
            ) from error
        except OSError as error:
            raise TopictideError(
                f"no Dask scheduler answers at {self._address}: "
                "check the address, or start one with `dask scheduler`"
            ) from error

    def _check_versions(self) -> None:
        # A function of the standard library, since topictide may be missing there.
        ask = importlib.metadata.version, "topictide"
        for address, found in self.on_workers(list(self.workers()), *ask).items():
            if not isinstance(found, OSError):  # That worker has just died.
                remote.require_version(f"the worker at {address}", found, remote.VERSION)
        try:
            found = self._client.run_on_scheduler(*ask)
        except ImportError as error:
            found = error
        remote.require_version(f"the scheduler at {self._address}", found, remote.VERSION)

    @contextmanager
    def _counted(self) -> Iterator[None]:
        with self._calls_changed:
            if self._closed:  # Dask would still send it, and Ctrl-C would wait for the whole fit.
                raise TopictideError(f"the link to {self._address} has been closed")
            self._calls += 1
        try:
            yield
        finally:
            with self._calls_changed:
                self._calls -= 1
                self._calls_changed.notify_all()

    @contextmanager
    def _scheduler_alive(self) -> Iterator[None]:
        try:
            with self._counted():
                yield
        except Exception as error:
            lost = isinstance(error, OSError | CancelledError) or self._client.status != "running"
            if not lost:
                raise
            raise TopictideError(
                f"lost the Dask scheduler at {self._address}: the same command, with or "
                "without --cluster, finishes the run"
            ) from error


def too_many_deaths() -> TopictideError:
    return TopictideError(
        "workers keep dying on one window, perhaps for lack of memory: see their logs, "
        "then run the same command again"
    )
