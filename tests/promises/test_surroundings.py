"""Other folders, threads, forks, old libraries and places that can't be written to."""

import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest
from numba import njit
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import assert_same_results, chain_about
from tests.promises.test_durability import FULL_DISK, command
from topictide import TopictideError
from topictide.pipeline import model
from topictide.queries import breakdown, export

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


@only_linux
@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.parquet", "a.csv", "a.jsonl"])
def test_an_export_to_a_full_disk_leaves_the_older_file(cli, run_file, name):
    Path(name).write_text("older")
    ended = command(FULL_DISK.format(size=2_000), "export", "news.tide", "posts", "-o", name)
    assert (ended.returncode, ended.stderr) == (1, f"Error: -o {name}: File too large\n")
    assert (Path(name).read_text(), list(Path().glob("*.tmp"))) == ("older", [])


@pytest.mark.parametrize("by", [[], ["--by", "label"]])
def test_a_filled_timeline_is_written_in_pieces(cli, run_file, monkeypatch, by):
    args, sizes, as_text = ["export", run_file, "timeline", "--fill", *by], [], export.times_as_text
    whole = pl.read_csv(cli(*args).out.encode())
    monkeypatch.setattr(breakdown, "_ROWS_AT_ONCE", 1)
    monkeypatch.setattr(
        export, "times_as_text", lambda piece: sizes.append(len(piece)) or as_text(piece)
    )
    assert_frame_equal(pl.read_csv(cli(*args).out.encode()), whole)
    assert max(sizes) == len(whole) / 10


@pytest.mark.slow
def test_a_kept_fields_name_reaches_no_terminal_with_its_codes(cli, tmp_path):
    name = "desk\x1b[2J\x9b2J"
    path = invented.write(tmp_path / "a.jsonl", [post | {name: "a"} for post in POSTS[:100]])
    for args in (
        ["run", path, "-o", "a.tide", "--slot", "1d", "--keep-field", name],
        ["read", path, "--keep-field", name],
        ["export", "a.tide", "timeline", "--by", "other"],
        ["show", "a.tide", "--story", 1, "--by", name],
        ["leaders", "a.tide", "--story", 1, "--by", name],
    ):
        ended = cli(*args)
        assert ended.status == ("other" in args), ended.err
        assert {"\x1b", "\x9b"}.isdisjoint(ended.out + ended.err), args
    piped = command("", "export", "a.tide", "posts")
    assert ",desk\ufffd[2J\ufffd2J," in piped.stdout.partition("\n")[0]


@pytest.mark.slow
def test_evaluating_warns_of_no_lost_name(cli, run_file, monkeypatch):
    monkeypatch.setattr("topictide.analysis.evaluate.seeds._MAX_POSTS", 30)
    topictide.open(run_file).rename(chain_about(topictide.open(run_file), "strike"), "Docks")
    ended = cli("evaluate", run_file, "--windows", 1, "--stories", 0)
    assert (ended.status, ended.err) == (0, "")


@pytest.mark.parametrize("is_terminal", [True, False])
@pytest.mark.parametrize("verb", ["run", "watch"])
def test_a_terminal_is_told_once_of_compiling(cli, planted, monkeypatch, verb, is_terminal):
    monkeypatch.setenv("TTY_COMPATIBLE", str(int(is_terminal)))
    source, pending = invented.write(Path("a.jsonl"), POSTS[:60]), model.model_pending

    def notices(run):
        with source.open() as posts:
            monkeypatch.setattr("sys.stdin", posts)
            return cli(verb, "-", "-o", run, "--slot", "1d", "--workers", 1).err.count("Compiling")

    def compiling(*args):
        assert njit(lambda: 1)() + njit(lambda: 2)() == 3
        pending(*args)

    assert notices("a.tide") == 0
    monkeypatch.setattr(model, "model_pending", compiling)
    assert notices("b.tide") == is_terminal
