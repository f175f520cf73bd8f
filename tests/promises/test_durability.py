"""Promise 5: nothing is lost."""

import itertools
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from topictide import TopictideError
from topictide.pipeline import ingest
from topictide.store.database import Database
from topictide.store.formats import FORMAT_VERSION
from topictide.store.results import Results

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="uses signals, limits and user ids"),
]

# The real command, in a process that sends itself a signal after the fourth call of a function.
SIGNALLED = """
import itertools, os, signal
from topictide.store import ingest, results
real, calls = {function}, itertools.count(1)
def fatal(*args):
    result = real(*args)
    if next(calls) == 4:
        os.kill(os.getpid(), signal.{name})
    return result
{function} = fatal
signal.signal(signal.SIGINT, signal.default_int_handler)
"""
# The system refuses to let any file grow past this size, as it does on a full disk.
# Python would leave its bytecode cut short, and so break every later test.
FULL_DISK = """
import resource, sys
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))
"""


def command(prelude, *args):
    script = f"{prelude}\nfrom topictide.cli import main\nmain()"
    return subprocess.run([sys.executable, "-c", script, *args], capture_output=True, text=True)


@pytest.fixture
def args(posts_file, planted):
    return ["run", str(posts_file), "-o", "news.tide", "--slot", "1d", "--workers", "1"]


def assert_finishes(cli, args, planted):
    assert cli(*args).status == 0
    assert [path.name for path in Path().iterdir()] == ["news.tide"]
    assert_same_results(topictide.open("news.tide"), planted)


def test_a_kill_in_the_middle_of_a_slot(cli, args, planted):
    prelude = SIGNALLED.format(function="results.Results.write_slot", name="SIGKILL")
    assert command(prelude, *args).returncode == -signal.SIGKILL
    assert len(topictide.open("news.tide").slots()) == 3
    assert "Unfinished" in cli("show", "news.tide").out
    assert_finishes(cli, args, planted)


def test_a_kill_while_reading_leaves_no_run(cli, args, planted):
    prelude = SIGNALLED.format(function="ingest._kind", name="SIGKILL")
    assert command(prelude, *args, "--keep-field", "label").returncode == -signal.SIGKILL
    assert not Path("news.tide").exists()
    assert_finishes(cli, args, planted)


@pytest.mark.parametrize("options", [{"preset": "ddtm", "topics": 4}])
def test_the_same_call_finishes_a_hindsight_run(tmp_path, posts_file, monkeypatch, options):
    write_slot, calls = Results.write_slot, itertools.count(1)

    def interrupted(*args):
        write_slot(*args)
        if next(calls) == 4:
            raise KeyboardInterrupt

    monkeypatch.setattr(Results, "write_slot", interrupted)
    track = partial(topictide.track, posts_file, workers=1, **options)
    with pytest.raises(KeyboardInterrupt):
        track(tmp_path / "past.tide")
    assert_same_results(track(tmp_path / "past.tide"), track())


def test_ctrl_c(cli, args, planted):
    prelude = SIGNALLED.format(function="results.Results.write_slot", name="SIGINT")
    stopped = command(prelude, *args)
    assert stopped.returncode == 130
    assert "same command" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert_finishes(cli, args, planted)


@pytest.mark.parametrize(("size", "stored"), [(100_000, False), (400_000, True)])
def test_a_full_disk(cli, args, planted, size, stored):
    stopped = command(FULL_DISK.format(size=size), *args)
    assert stopped.returncode == 1
    assert "free some disk space" in stopped.stderr.splitlines()[-1]
    assert Path("news.tide").exists() == stored
    if stored:
        assert len(topictide.open("news.tide").posts()) == len(planted.posts())
    assert_finishes(cli, args, planted)


def test_during_a_write_readers_work_and_a_second_writer_is_refused(cli, args, posts_file):
    seen = []

    class Intruder(ingest.Listener):
        def modelling(self, done, total):
            seen.append(len(topictide.open("news.tide").slots()))
            if len(seen) == 3:
                second = command("", *args)
                assert second.returncode == 1
                assert "another command is writing" in second.stderr
                with pytest.raises(TopictideError, match="another command is writing"):
                    topictide.track(posts_file, "news.tide")

    ingest.add(Database("news.tide"), posts_file, {"slot": "1d", "workers": 1}, Intruder())
    assert seen == list(range(11))


def test_the_one_file_is_the_whole_run_though_another_program_has_it_open(tmp_path, planted):
    path, posts = tmp_path / "news.tide", invented.posts()
    run = topictide.track(posts[:100], path, slot="1d", workers=1)
    with closing(sqlite3.connect(path)) as other:
        assert other.execute("PRAGMA user_version").fetchall() == [(FORMAT_VERSION,)]
        run.add(posts[100:], workers=1)
        copy = shutil.copy(path, tmp_path / "copy.tide")
    assert_same_results(topictide.open(copy), planted)


@contextmanager
def without_privileges():
    """Permissions don't bind root."""
    if os.getuid():
        yield
        return
    os.setresuid(65534, 65534, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)


def test_a_run_in_a_read_only_folder_opens(run_file, planted):
    expected = planted.timeline()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(run_file, folder))
        path.chmod(0o444)
        path.parent.chmod(0o555)
        with without_privileges(), topictide.open(path) as run:
            assert not os.access(folder, os.W_OK)
            timeline = run.timeline()
            with pytest.raises(TopictideError, match="Permission denied"):
                run.add([invented.post("river flood", 11, "new")])
    assert timeline.equals(expected)
