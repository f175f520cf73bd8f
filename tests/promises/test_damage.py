"""A damaged run says so, and `check` saves what is left of it."""

import random
import sqlite3
from contextlib import closing, suppress

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from topictide import TopictideError
from topictide.records import TABLES

POSTS = len(invented.posts())


def alter(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        assert connection.execute(statement).rowcount


def test_a_sound_run(cli, run_file):
    topictide.track([invented.post("river", 1, "late")], run_file)
    before = run_file.read_bytes()
    outcome = cli("check", "news.tide")
    assert outcome.out == f"news.tide is sound: {POSTS + 1} posts, 1 of them late.\n"
    assert (outcome.status, run_file.read_bytes()) == (0, before)


@pytest.mark.parametrize("lost", [1, 1_000, 4_096, 50_000])
def test_a_run_without_its_end(cli, run_file, posts_file, lost):
    run_file.write_bytes(left := run_file.read_bytes()[:-lost])
    for args in (["show"], ["export", "{}", "timeline"], ["report"], ["run", posts_file, "-o"]):
        args = [run_file if arg == "{}" else arg for arg in args] + [run_file] * ("{}" not in args)
        assert "is damaged" in cli(*args).error()
    checked = cli("check", "news.tide")
    assert checked.status == 1
    assert f"{POSTS} posts of {POSTS} can be read, and so can the settings" in checked.out
    assert "topictide check news.tide --rescue NEW" in checked.err
    assert run_file.read_bytes() == left


def test_a_rescue_gives_the_run_back(cli, run_file, planted):
    run_file.write_bytes(run_file.read_bytes()[:-1_000])
    assert cli("check", run_file, "--rescue", "saved.tide", "--workers", 1).status == 0
    assert_same_results(topictide.open("saved.tide"), planted)
    assert "exists already" in cli("check", run_file, "--rescue", "saved.tide").err


def test_a_rescue_tells_of_the_work_that_it_loses(cli, run_file):
    with topictide.open(run_file) as run:
        run.rename(1, "The vote")
        run.hide(2)
    run_file.write_bytes(run_file.read_bytes()[:-1_000])
    warnings = cli("check", run_file, "--rescue", "saved.tide", "--workers", 1).err
    assert "The vote" in warnings
    assert "edits (1) can't be carried over" in warnings


def test_a_rescue_goes_round_a_lost_page_of_posts(cli, run_file, planted):
    content = bytearray(run_file.read_bytes())
    page = content.index(planted.posts()["text"][200].encode()) // 4096 * 4096
    content[page : page + 4096] = bytes(4096)
    run_file.write_bytes(content)
    outcome = cli("check", run_file, "--rescue", "saved.tide", "--workers", 1)
    saved = topictide.open("saved.tide").posts()["id", "time", "text"].rows()
    assert POSTS - 50 < len(saved) < POSTS
    assert f"{len(saved)} posts of {POSTS} can be read" in outcome.out
    assert set(saved) < set(planted.posts()["id", "time", "text"].rows())


@pytest.mark.parametrize(
    ("statement", "finding"),
    [
        ("DELETE FROM assignments WHERE post = 7", "neither modelled, late nor waiting: 1"),
        ("DELETE FROM posts WHERE post = 7", "a post that is missing"),
        ("UPDATE slots SET posts = posts + 1", "slots that miscount their posts: 10"),
        ("UPDATE timeline SET posts = 1 WHERE rank = 1", "timeline that differ from the posts: 10"),
        ("UPDATE timeline SET keywords = '[1' WHERE rank = 1", "with a garbled cell: 10"),
        ("UPDATE posts SET text = CAST(x'ff' AS TEXT) WHERE post = 7", "table posts can't be read"),
    ],
    ids=range(6),
)
def test_what_sqlite_does_not_notice(cli, run_file, statement, finding):
    alter(run_file, statement)
    outcome = cli("check", run_file)
    assert outcome.status == 1
    assert finding in outcome.out


def test_a_garbled_cell_is_called_damage(run_file):
    alter(run_file, "UPDATE timeline SET keywords = '[1' WHERE rank = 1")
    with pytest.raises(TopictideError, match="is damaged"):
        topictide.open(run_file).timeline()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_no_garbled_bytes_give_a_traceback(cli, run_file, seed):
    chance, content = random.Random(seed), bytearray(run_file.read_bytes())
    # The first page holds the definitions of the tables.
    start = chance.randrange(100, len(content) - 500 if seed % 3 else 4_000)
    size = chance.choice([1, 20, 500])
    content[start : start + size] = chance.randbytes(size)
    run_file.write_bytes(content)
    for table in TABLES:
        with suppress(TopictideError):
            getattr(topictide.open(run_file), table)()
    more = invented.write(run_file.with_name("more"), invented.posts({"flood": [10]}, seed=1))
    for args in (["check"], ["show"], ["run", more, "--workers", 1, "-o"]):
        outcome = cli(*args, run_file)
        assert outcome.status == 0 or "damaged" in outcome.err.splitlines()[-1]
