"""A cluster that can't be used is named in an error that says what to do."""

import socket

import pytest

pytest.importorskip("distributed")

from topictide import TopictideError
from topictide.pipeline import cluster
from topictide.pipeline.cluster.connection import Connection
from topictide.pipeline.cluster.partitions import OnWorkers
from topictide.pipeline.cluster.remote import VERSION


def test_an_unreachable_scheduler():
    with socket.socket() as closed:  # Bound but not listening, so that nothing else takes it.
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(TopictideError, match=f"no Dask scheduler answers at {address}"):
            cluster.check(address)


@pytest.mark.parametrize("address", ["", " ", "gopher://127.0.0.1:1", "127.0.0.1:port"])
def test_something_that_is_no_address(address):
    with pytest.raises(TopictideError, match="give the address that `dask scheduler` prints"):
        cluster.check(address)


def test_a_scheduler_without_workers(without_workers):
    with pytest.raises(TopictideError, match="has no workers: start one with `dask worker tcp:"):
        cluster.check(without_workers.address)


def test_a_worker_with_another_version(dask, add_worker, tmp_path):
    (tmp_path / "topictide-0.0.1.dist-info").mkdir()
    (tmp_path / "topictide-0.0.1.dist-info/METADATA").write_text(
        "Name: topictide\nVersion: 0.0.1\n"
    )
    versions = f"has topictide 0.0.1, and this machine has {VERSION}"
    with Connection(dask.address) as earlier:
        _, address = add_worker(PYTHONPATH=str(tmp_path))
        with pytest.raises(TopictideError, match=f"the worker at {address} {versions}"):
            cluster.check(dask.address)
        # It joined after this connection's check, and so is found out by its first work.
        with pytest.raises(TopictideError, match=versions), OnWorkers(earlier)([None] * 3):
            pass


def test_a_missing_extra(monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    with pytest.raises(TopictideError, match=r"needs Dask.*\[cluster\]"):
        cluster.check("tcp://127.0.0.1:1")
