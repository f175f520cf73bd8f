"""A cluster that can't be used is named in an error that says what to do."""

import gc
import os
import socket
import threading

import pytest

pytest.importorskip("distributed")

import distributed

from tests.pipeline.cluster.conftest import wait_until
from topictide import TopictideError
from topictide.pipeline import cluster
from topictide.pipeline.cluster.connection import Connection
from topictide.pipeline.cluster.partitions import OnWorkers
from topictide.pipeline.cluster.remote import VERSION


@pytest.fixture
def nothing_is_left():
    """A client that is left open would be closed by the collector, which can deadlock Dask."""

    def leftovers():
        clients = [each for each in gc.get_objects() if issubclass(type(each), distributed.Client)]
        loops = {thread for thread in threading.enumerate() if thread.name == "IO loop"}
        return loops | {client for client in clients if client.status != "closed"}

    gc.disable()
    try:
        before = leftovers()
        yield
        assert leftovers() <= before
    finally:
        gc.enable()


@pytest.mark.slow
def test_an_unreachable_scheduler(nothing_is_left):
    with socket.socket() as closed:  # Bound but not listening, so that nothing else takes it.
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(TopictideError, match=f"no Dask scheduler answers at {address}"):
            cluster.check(address)


@pytest.mark.parametrize("address", ["", " ", "gopher://127.0.0.1:1", "127.0.0.1:port"])
def test_something_that_is_no_address(address, nothing_is_left):
    with pytest.raises(TopictideError, match="give the address that `dask scheduler` prints"):
        cluster.check(address)


@pytest.mark.slow
def test_a_scheduler_without_workers(without_workers, nothing_is_left):
    with pytest.raises(TopictideError, match="has no workers: start one with `dask worker tcp:"):
        cluster.check(without_workers.address)


@pytest.mark.slow
def test_a_lost_scheduler(without_workers, nothing_is_left):
    without_workers.add_worker()
    with Connection(without_workers.address) as connection:
        without_workers.scheduler.kill()
        wait_until(lambda: connection._client.status == "closed")
        with pytest.raises(TopictideError, match="lost the Dask scheduler"):
            connection.workers()


def test_an_interrupted_connection(nothing_is_left, monkeypatch):
    async def interrupt(self, **_):
        raise Interrupted

    class Interrupted(Exception):
        """Neither of the kinds that are explained."""

    monkeypatch.setattr(distributed.Client, "_ensure_connected", interrupt)
    with pytest.raises(Interrupted):
        cluster.check("tcp://127.0.0.1:1")


@pytest.mark.slow
def test_a_worker_with_another_version(dask, add_worker, tmp_path):
    (tmp_path / "topictide-0.0.1.dist-info").mkdir()
    (tmp_path / "topictide-0.0.1.dist-info/METADATA").write_text(
        "Name: topictide\nVersion: 0.0.1\n"
    )
    versions = f"has topictide 0.0.1, and this machine has {VERSION}"
    with Connection(dask.address) as earlier:
        folders = filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")])
        _, address = add_worker(PYTHONPATH=os.pathsep.join(folders))
        with pytest.raises(TopictideError, match=f"the worker at {address} {versions}"):
            cluster.check(dask.address)
        # It joined after this connection's check, and so is found out by its first work.
        with pytest.raises(TopictideError, match=versions), OnWorkers(earlier)([None] * 3):
            pass


def test_a_missing_extra(monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    with pytest.raises(TopictideError, match=r"needs Dask.*\[cluster\]"):
        cluster.check("tcp://127.0.0.1:1")
