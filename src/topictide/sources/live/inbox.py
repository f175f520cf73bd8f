"""A source read in a thread of its own, so that posts keep coming while a slot is modelled."""

import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from queue import Full, Queue
from threading import Event, Thread

from topictide.sources.live.arrivals import Arrival

_CAPACITY = 20_000  # then the source has to wait
_GATHER_SECONDS = 0.25
_POLL_SECONDS = 0.1


def batches(arrivals: Iterator[Arrival], stop: Event) -> Generator[list[Arrival], None, None]:
    """Yield what has come, a few times a second, until the source ends or has been stopped."""
    queue: Queue[Arrival] = Queue(_CAPACITY)
    faults: list[BaseException] = []
    abandoned = Event()

    def read() -> None:
        try:
            for arrival in arrivals:
                while not _put(queue, arrival):
                    if abandoned.is_set():
                        return
        except BaseException as fault:
            faults.append(fault)

    # A daemon, since a wait for a silent pipe can't be cut short.
    thread = Thread(target=read, daemon=True)
    thread.start()
    try:
        while True:
            ended, stopped = not thread.is_alive(), stop.is_set()
            deadline = time.monotonic() + _GATHER_SECONDS
            while thread.is_alive() and not queue.full() and time.monotonic() < deadline:
                thread.join(_POLL_SECONDS / 5)
            if batch := [queue.get() for _ in range(queue.qsize())]:
                yield batch
            elif ended or stopped:
                break
    finally:
        abandoned.set()
        stop.set()
    if faults:
        raise faults[0]


def _put(queue: Queue[Arrival], arrival: Arrival) -> bool:
    with suppress(Full):
        queue.put(arrival, timeout=_POLL_SECONDS)
        return True
    return False
