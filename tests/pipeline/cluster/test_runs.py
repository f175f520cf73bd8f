"""Where windows and partitions are fitted, and what becomes of the workers, changes no result."""

import itertools
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from polars.testing import assert_frame_equal

pytest.importorskip("distributed")

import topictide
from tests import invented
from tests.pipeline.cluster.conftest import wait_until
from topictide import tracking
from topictide.pipeline import windows, workers
from topictide.pipeline.cluster import remote
from topictide.pipeline.cluster.connection import Connection
from topictide.pipeline.cluster.partitions import OnWorkers
from topictide.pipeline.cluster.windows import Cluster
from topictide.pipeline.describe import rows
from topictide.text import counts
from topictide.topics.lda import fit_topics
from topictide.topics.lda.partition import Partition

pytestmark = pytest.mark.slow

TABLES = "posts", "slots", "topics", "themes", "chains", "timeline", "terms"
OPTIONS = {"slot": "1d", "iterations": 8}


def assert_equals_the_local_run(run, posts, **options):
    local = topictide.track(posts, **OPTIONS, **options)
    assert local.posts()["topic"].n_unique() > 1
    for table in TABLES:
        assert_frame_equal(getattr(run, table)(), getattr(local, table)(), check_exact=True)


@pytest.mark.parametrize("partitions", [1, 3])
def test_results_equal_the_local_run(dask, posts, partitions, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(Partition, "_sampler")  # So this process can't have done the sampling,
        patch.delattr(counts, "split_words")  # the counting
        patch.delattr(rows, "describe_chains")  # or the describing.
        options = {"partitions": partitions, "subjects": "none"}
        run = topictide.track(posts, **OPTIONS, **options, cluster=dask.address)
    assert_equals_the_local_run(run, posts, **options)


def test_few_windows_are_in_flight(dask, posts, monkeypatch):
    read, read_when_tracking = [], []
    all_windows, track_slot = windows._windows, tracking.track_slot

    def counted_windows(*args):
        for window in all_windows(*args):
            read.append(window)
            yield window

    def counted_track_slot(*args, **options):
        read_when_tracking.append(len(read))
        return track_slot(*args, **options)

    monkeypatch.setattr(workers, "_FULL_SLOT", 1)
    monkeypatch.setattr(windows, "_BATCH_SLOTS", 1)
    monkeypatch.setattr(windows, "_windows", counted_windows)
    monkeypatch.setattr(tracking, "track_slot", counted_track_slot)
    topictide.track(posts, **OPTIONS, cluster=dask.address)
    assert len(read) == 12
    in_flight = [n_read - done for done, n_read in enumerate(read_when_tracking)]
    assert max(in_flight) == 2 * sum(dask.client.nthreads().values()) + 2


def test_only_changes_travel_each_sweep(dask, monkeypatch):
    # Two subjects with no term in common: once they are apart, hardly a token moves.
    tokens = np.random.default_rng(0).integers(500, size=(2, 20_000)) + np.array([[0], [500]])
    corpus = tokens.ravel(), np.arange(0, 40_001, 50), 1000
    options = {"n_topics": 2, "alpha": 0.01, "beta": 0.01, "sweeps": 60, "seed": [0]}
    traffic, on_workers = [], Connection.on_workers

    def measured(self, addresses, function, *args):
        replies = on_workers(self, addresses, function, *args)
        if function is remote.call_held:
            traffic.append(len(args[-1][-1]) * len(addresses) + sum(map(len, replies.values())))
        return replies

    monkeypatch.setattr(Connection, "on_workers", measured)
    held_before = dask.client.run(lambda: set(remote._held))
    with Connection(dask.address) as connection:
        model = fit_topics(*corpus, **options, partitions=2, runner=OnWorkers(connection))
    assert np.array_equal(
        model.assignments, fit_topics(*corpus, **options, partitions=2).assignments
    )
    start, *sweeps, _assignments = traffic
    assert len(sweeps) == options["sweeps"]
    assert sweeps[-1] < start / 5
    assert sweeps[-1] < tokens.size / 5
    assert dask.client.run(lambda: set(remote._held)) == held_before


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM])
def test_an_aborted_run_leaves_no_partitions_behind(dask, posts, tmp_path, end):
    def held():
        return sum(dask.client.run(lambda: len(remote._held)).values())

    heeding = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{heeding}; from topictide.cli import main; main()", "run"]
    command += [invented.write(tmp_path / "a.jsonl", posts), "-o", tmp_path / "a.tide"]
    command += ["--partitions=2", "--iterations=5000", "--cluster", dask.address]
    with subprocess.Popen(command) as process:
        try:
            wait_until(held)
            process.send_signal(end)
            wait_until(lambda: process.poll() is not None and not held())
        finally:
            process.kill()


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs POSIX signals")
def test_a_worker_killed_with_a_window_changes_nothing(dask, add_worker, posts, monkeypatch):
    victim, address = add_worker()
    fit_window = Cluster.fit_window

    def freeze_first(*args):
        # Frozen, it can't finish its window before it is killed.
        victim.send_signal(signal.SIGSTOP)
        return fit_window(*args)

    def kill_when_busy():
        try:
            dask.wait_for_a_task_on(address)
        finally:
            victim.kill()

    monkeypatch.setattr(Cluster, "fit_window", freeze_first)
    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(kill_when_busy)
        run = topictide.track(posts, **OPTIONS, cluster=dask.address)
        killing.result()
    assert_equals_the_local_run(run, posts)


def test_a_worker_killed_with_partitions_changes_nothing(dask, add_worker, posts, monkeypatch):
    victim, address = add_worker()
    calls, on_workers = itertools.count(), Connection.on_workers

    def kill_in_mid_fit(self, addresses, function, *args):
        if function is remote.call_held and address in addresses and next(calls) == 5:
            victim.kill()
        return on_workers(self, addresses, function, *args)

    monkeypatch.setattr(Connection, "on_workers", kill_in_mid_fit)
    run = topictide.track(posts, **OPTIONS, partitions=3, cluster=dask.address)
    assert victim.poll() is not None
    assert_equals_the_local_run(run, posts, partitions=3)


@pytest.mark.parametrize("partitions", [1, 2])
def test_a_run_that_lost_its_scheduler_is_finished_without_it(
    without_workers, posts, partitions, tmp_path, monkeypatch
):
    dask, out = without_workers, tmp_path / "run.tide"
    dask.add_worker()
    monkeypatch.setattr(workers, "_FULL_SLOT", 1)
    track_slot = tracking.track_slot

    def kill_scheduler(*args, **options):
        dask.scheduler.kill()
        return track_slot(*args, **options)

    monkeypatch.setattr(tracking, "track_slot", kill_scheduler)
    with pytest.raises(topictide.TopictideError, match="lost the Dask scheduler"):
        topictide.track(posts, out, **OPTIONS, partitions=partitions, cluster=dask.address)
    with topictide.track(posts, out) as run:
        assert_equals_the_local_run(run, posts, partitions=partitions)
