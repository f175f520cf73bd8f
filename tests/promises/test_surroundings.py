"""Other folders, threads, forks, old libraries and places that can't be written to."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from tests.promises.test_durability import FULL_DISK, command
from topictide import TopictideError

POSTS = invented.posts()
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="forks, or sets limits")


def python(script, *args, **environment):
    arguments = [sys.executable, "-c", script, *map(str, args)]
    ended = subprocess.run(arguments, capture_output=True, text=True, env=os.environ | environment)
    assert ended.returncode == 0, ended.stderr
    return ended


def test_a_run_keeps_its_file_when_the_current_folder_changes(cli, tmp_path, planted):
    run = topictide.track(POSTS[:100], "a.tide", slot="1d", workers=1)
    Path("sub").mkdir()
    os.chdir("sub")
    run.add(POSTS[100:], workers=1)
    assert run.report() == tmp_path / "a.html"
    assert list(Path().iterdir()) == []
    assert_same_results(topictide.open(tmp_path / "a.tide"), planted)


@pytest.mark.parametrize("made_by", ["run", "rebuild"])
def test_no_command_writes_over_an_input(cli, tmp_path, made_by):
    for folder in ("in", "runs"):
        Path(folder).mkdir()
    source = invented.write(tmp_path / "in/same.jsonl", POSTS[:50])
    before, run = source.read_bytes(), tmp_path / f"runs/{made_by}.tide"
    os.chdir("in")
    assert cli("run", "same.jsonl", "-o", "../runs/run.tide").status == 0
    if made_by == "rebuild":
        assert cli("rebuild", "../runs/run.tide", "-o", run).status == 0
    for folder in (source.parent, tmp_path):
        os.chdir(folder)
        for table in ("chains", "snow"):
            assert "is an input" in cli("export", run, table, "-o", source).error()
        cli("report", run, "-o", source).error()
    for writer in (["run", source], ["watch", source], ["rebuild", run], ["check", run]):
        refused = cli(*writer, "--rescue" if writer[0] == "check" else "-o", source)
        assert (refused.status, "not a topictide run" in refused.err) == (1, True)
    assert source.read_bytes() == before


@pytest.mark.parametrize("wrong", [5, b"a.tide", ["a.tide"], "a\0.tide", object()], ids=range(5))
def test_what_is_not_a_path(planted, wrong):
    calls = (topictide.open, planted.report, planted.rebuild, lambda x: topictide.track(POSTS, x))
    for call in calls:
        with pytest.raises(TopictideError, match="not a file's path"):
            call(wrong)


def test_none_is_no_run_to_open():
    with pytest.raises(TopictideError, match="not a file's path"):
        topictide.open(None)


@pytest.mark.parametrize("name", [None, "a.tide"])
def test_two_threads_take_turns_or_one_is_refused(cli, name):
    run = topictide.track(POSTS[:20], name, slot="1d", workers=1)

    def add(posts):
        try:
            return run.add(posts, workers=1).stored
        except TopictideError as error:
            assert "is writing to this run" in str(error)
            return 0

    with ThreadPoolExecutor(3) as pool:
        stored = [pool.submit(add, POSTS[start:200:2]) for start in (20, 21)]
        while not all(each.done() for each in stored):
            assert len(run.posts()) in (20, 110, 200)
    assert len(run.posts()) == 20 + sum(each.result() for each in stored) >= 110
    with run._database.reading() as session:
        assert list(session.findings()) == []


def test_an_old_sqlite_is_named(cli, run_file, posts_file, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    for args in (["show", run_file], ["check", run_file], ["run", posts_file, "-o", "b.tide"]):
        assert "SQLite is 3.31.1, and topictide needs 3.32" in cli(*args).error()


@pytest.mark.slow
def test_a_processor_that_is_too_old_for_polars(run_file):
    lacking = """
import importlib.util, sys
folder = importlib.util.find_spec("polars").submodule_search_locations[0]
spec = importlib.util.spec_from_file_location("polars._cpu_check", f"{folder}/_cpu_check.py")
sys.modules[spec.name] = check = importlib.util.module_from_spec(spec)
spec.loader.exec_module(check)
flags = check._read_cpu_flags()
check._read_cpu_flags = lambda: flags | {"avx2": False}
if "avx2" not in flags or importlib.util.find_spec("_polars_runtime_compat"):
    sys.exit(77)
"""
    ended = command(lacking, "show", str(run_file))
    if ended.returncode == 77:
        pytest.skip("this polars does not need AVX2")
    assert ended.stderr.endswith("pip install 'polars[rtcompat]'\n")


@only_linux
@pytest.mark.slow
def test_a_fork_works_before_polars_has_and_is_refused_after(posts_file):
    script = """
import multiprocessing, sys, topictide
def work(_):
    try:
        return len(topictide.track(sys.argv[1], workers=1).slots())
    except topictide.TopictideError as error:
        return str(error)
for _ in range(2):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.map_async(work, [0]).get(200)[0])
    work(0)
"""
    before, after = python(script, posts_file).stdout.splitlines()
    assert (before, 'get_context("spawn")' in after) == ("10", True)


@pytest.mark.slow
def test_kernels_run_where_nothing_can_be_cached():
    script = """
from numba.core import caching
def refuse(self):
    raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
caching.IndexDataCacheFile.save = lambda *args: refuse(args)
caching.IndexDataCacheFile.load = lambda *args: None
import numpy, topictide
topictide.track
print(topictide.LDA(2, max_iter=1, n_jobs=1).fit(numpy.eye(3, dtype=int)).components_.shape)
"""
    ended = python(script)
    assert ended.stdout == "(2, 3)\n"
    assert ended.stderr.count("set NUMBA_CACHE_DIR") == 1


@only_linux
@pytest.mark.slow
def test_a_finished_run_is_shown_on_a_full_disk(cli, run_file):
    ended = command(FULL_DISK.format(size=0), "show", "news.tide")
    assert (ended.returncode, ended.stderr) == (0, "")
    assert "flood" in ended.stdout
    assert topictide.open(run_file).posts()["id"].len() == len(POSTS)
