"""Real `dask scheduler` and `dask worker` processes, listening on 127.0.0.1 only."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import pytest

LOCAL_ONLY = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
PATIENCE_SECONDS = 120


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline, "the cluster did not get there"
        time.sleep(0.05)
    return found


class Processes:
    """A scheduler, its workers, and a client through which tests watch them."""

    def __init__(self, folder, stack):
        distributed = pytest.importorskip("distributed")
        self._folder, self._stack = folder, stack
        file = str(folder / "scheduler.json")
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        self.client = stack.enter_context(
            distributed.Client(scheduler_file=file, timeout=PATIENCE_SECONDS, set_as_default=False)
        )
        self.address = self.client.scheduler.address

    def add_worker(self, **environment):
        """Return the process and address of a new worker, once it has joined."""
        known = set(self.client.nthreads())
        options = "--no-nanny", "--nthreads", "1", "--local-directory", str(self._folder)
        process = self._start("worker", self.address, *options, **environment)
        (address,) = wait_until(lambda: set(self.client.nthreads()) - known)
        return process, address

    def kill_worker(self, process, address):
        process.kill()
        wait_until(lambda: address not in self.client.nthreads())

    def wait_for_a_task_on(self, address):
        wait_until(lambda: self.client.processing().get(address))

    def _start(self, *arguments, **environment):
        command = [sys.executable, "-m", "dask", *arguments, *LOCAL_ONLY]
        process = subprocess.Popen(command, env=os.environ | environment)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process


@pytest.fixture
def without_workers(tmp_path):
    with ExitStack() as stack:
        yield Processes(tmp_path, stack)


@pytest.fixture(scope="session")
def dask(tmp_path_factory):
    with ExitStack() as stack:
        processes = Processes(tmp_path_factory.mktemp("dask"), stack)
        processes.add_worker()
        processes.add_worker()
        yield processes


@pytest.fixture
def add_worker(dask):
    """Add workers to the shared cluster for the length of one test."""
    with ExitStack() as stack:

        def add(**environment):
            worker = dask.add_worker(**environment)
            stack.callback(dask.kill_worker, *worker)
            return worker

        yield add


@pytest.fixture(scope="session")
def posts():
    """Twelve days of posts on four subjects, each of which lasts six days."""
    rng = np.random.default_rng(0)
    return [
        {
            "id": f"{day}-{number}",
            "time": f"2024-03-{day + 1:02}T12:{number:02}:00Z",
            "text": " ".join(subject + letter for letter in rng.choice(list("bcdfghjklmnp"), 6)),
        }
        for day in range(12)
        for number in range(40)
        for subject in [("flood", "vote", "match", "strike")[day // 3 - number % 2]]
    ]
