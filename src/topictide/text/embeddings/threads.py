"""Hold torch to one thread for each caller, and give the program its own number back."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

import torch

_LOCK = threading.Lock()
_before: list[int] = []  # the number that each present caller found; the first is the program's


@contextmanager
def one_thread() -> Iterator[None]:
    with _LOCK:
        # Asked first in every thread, since a thread's first use of torch resets its number.
        _before.append(torch.get_num_threads())
        torch.set_num_threads(1)
    try:
        yield
    finally:
        with _LOCK:
            number = _before.pop()
            if not _before:
                torch.set_num_threads(number)
