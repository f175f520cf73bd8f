"""Other processes and the caller, working through one queue of tasks."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from topictide.pipeline.processes import Process


class SharedExecutor(Executor):
    """Tasks begin in order, so one may wait for an earlier one.

    The thread that made the shared takes tasks itself when it would otherwise wait for a result.
    So its core is never idle, and yet no other thread competes with it for the GIL.
    """

    def __init__(self, processes: Sequence[Process]) -> None:
        self._queue: SimpleQueue[_Task | None] = SimpleQueue()
        self._own = threading.local()
        self._own.is_free = True
        self._threads = [threading.Thread(target=self._feed, args=[each]) for each in processes]
        for thread in self._threads:
            thread.start()

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        self._queue.put(task := _Task(partial(function, *args, **kwargs), self._help_until))
        return task

    def compute(self, function: Callable[..., Any], *args: Any) -> Any:
        """Make a pure call for a task, in the process whose thread has taken that."""
        process = getattr(self._own, "process", None)
        return process.compute(function, *args) if process else function(*args)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Always cancel, and wait. Close the processes first, to end the tasks that have begun."""
        while task := self._next():
            task.cancel()
        for _ in self._threads:
            self._queue.put(None)
        for thread in self._threads:
            thread.join()

    def _feed(self, process: Process) -> None:
        process.wait_until_warm()
        self._own.process = process
        while task := self._queue.get():
            task.run()

    def _help_until(self, is_done: Callable[[], bool]) -> None:
        # A task that waits must not take a later one, which might wait for it.
        if getattr(self._own, "is_free", False):
            self._own.is_free = False
            try:
                while not is_done() and (task := self._next()):
                    task.run()
            finally:
                self._own.is_free = True

    def _next(self) -> "_Task | None":
        with suppress(Empty):
            return self._queue.get_nowait()
        return None


class _Task(Future[Any]):
    def __init__(self, call: Callable[[], Any], help_until: Callable[[Callable[[], bool]], None]):
        super().__init__()
        self._calls, self._help_until = [call], help_until

    def run(self) -> None:
        try:
            self.set_result(self._calls.pop()())  # which frees its arguments
        except BaseException as error:
            self.set_exception(error)
            if not isinstance(error, Exception):  # Ctrl-C
                raise

    def result(self, timeout: float | None = None) -> Any:
        self._help_until(self.done)
        return super().result(timeout)
