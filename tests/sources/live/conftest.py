import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

import topictide
from topictide.pipeline.watch import watch
from topictide.sources.live import arrivals

PATIENCE_SECONDS = 120  # only a failing test waits this long


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Watcher:
    """Watches in a thread, and notes the slots that are announced."""

    def __init__(self, path):
        self.path = path
        self.announced, self.has_started = [], Event()
        self.account = self._future = None

    def started(self, settings):
        self.has_started.set()

    def skipped(self, record):
        pass

    def closed(self, start, end):
        slots = self.run.slots()["slot"].cast(int)
        self.announced += [slot for slot in slots if start <= slot < end]

    @contextmanager
    def following(self, *sources, match=(), **options):
        stop, options = Event(), {"slot": "1d", "workers": 1} | options
        arguments = (self.path, list(map(str, sources)), options, self, stop)
        with ThreadPoolExecutor(1) as pool:
            self._future = pool.submit(watch, *arguments, match=match, interval=0.05)
            try:
                yield
            finally:
                stop.set()
            self.account, self.left_out = self._future.result()

    def wait_for(self, count, table="posts"):
        def reached():
            assert not self._future.done(), self._future.result()
            return self.path.exists() and len(getattr(self.run, table)()) >= count

        wait_until(reached)

    @property
    def run(self):
        return topictide.open(self.path)


@pytest.fixture
def watcher(tmp_path, monkeypatch):
    monkeypatch.setattr(arrivals, "FIRST_PAUSE_SECONDS", 0.02)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return Watcher(tmp_path / "live.tide")
