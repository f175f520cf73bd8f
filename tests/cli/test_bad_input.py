import sqlite3
from contextlib import closing
from pathlib import Path

import polars as pl
import pytest

import topictide
from tests import invented
from tests.compare import chain_about
from tests.invented import post


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (None, "no such file"),
        ("", "empty"),
        ("time,colour\n2021-03-01,red\n", "--text-field"),
        ("text,time\nriver flood,\n", "--time-field"),
        ("time,text\nsoon,river flood\n", "--time-format"),
        ("time,text\n", "no "),
    ],
)
def test_a_bad_file_gives_one_line_and_leaves_no_run(cli, content, named):
    if content is not None:
        Path("in.csv").write_text(content)
    assert named in cli("run", "in.csv", "-o", "new.tide").error()
    assert list(Path().glob("new.tide*")) == []


def test_a_bad_second_file_stores_nothing_of_the_first(cli, run_file, planted):
    invented.write(Path("good.jsonl"), [post("river flood", 11, "new")])
    Path("bad.csv").write_text("colour\nred\n")
    assert "bad.csv" in cli("run", "good.jsonl", "bad.csv", "-o", run_file).error()
    assert len(topictide.open(run_file).posts()) == len(planted.posts())


@pytest.fixture(params=["show", "export", "rebuild", "run"])
def use(request, cli, posts_file):
    """Give each command that opens a run."""
    rest = {"show": [], "export": ["chains"], "rebuild": ["-o", "new.tide"]}
    if request.param == "run":
        return lambda path: cli("run", posts_file, "-o", path)
    return lambda path: cli(request.param, path, *rest[request.param])


def test_a_file_that_is_not_a_run_is_left_alone(use):
    Path("notes.txt").write_text("my notes\n" * 100)
    with closing(sqlite3.connect("other.db")) as other:
        other.execute("CREATE TABLE things (name)")
    for path in (Path("notes.txt"), Path("other.db")):
        before = path.read_bytes()
        assert "not a topictide run" in use(path).error()
        assert path.read_bytes() == before
    assert sorted(path.name for path in Path().iterdir()) == ["notes.txt", "other.db"]


def test_a_run_from_a_newer_version(use, run_file):
    with closing(sqlite3.connect(run_file)) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "upgrade topictide" in use(run_file).error()


def test_a_run_that_was_cut_short(use, run_file):
    run_file.write_bytes(run_file.read_bytes()[:20_000])
    assert "damaged" in use(run_file).error()


def test_missing_runs_and_folders(cli, posts_file):
    assert "no such run" in cli("show", "absent.tide").error()
    assert "no such folder" in cli("run", posts_file, "-o", "absent/a.tide").error()
    assert "not a topictide run" in cli("run", posts_file, "-o", ".").error()
    assert list(Path().iterdir()) == []


def test_a_cluster_address_is_checked_before_anything_is_stored(cli, posts_file):
    assert "--cluster" in cli("run", posts_file, "-o", "a.tide", "--cluster", "").error()
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("option", "value"),
    [("--slot", "7m"), ("--workers", "0"), ("--timezone", "Mars"), ("--colour", "red")],
)
def test_bad_usage_exits_with_2(cli, posts_file, option, value):
    assert option in cli("run", posts_file, "-o", "a.tide", option, value).error(status=2)
    assert list(Path().iterdir()) == []


def test_a_bad_row_is_skipped_with_its_number_and_reason(cli):
    Path("in.csv").write_text("time,text\n2021-03-01,river\nsoon,flood\n2021-03-02,dam\n")
    made = cli("run", "in.csv", "-o", "a.tide")
    assert "Read 3 records: 2 stored, 0 already stored, 1 skipped." in made.err
    assert "topictide export a.tide skipped" in made.err
    assert cli("export", "a.tide", "skipped").out.splitlines()[1].startswith("in.csv,3,unreadable")


ODD_SLOTS = {
    "one post": ["volcano ash"],
    "only stop words": ["the and of", "it is", ""],
    "copies": ["volcano ash grounds flights"] * 200,
}


@pytest.mark.parametrize("texts", ODD_SLOTS.values(), ids=ODD_SLOTS)
@pytest.mark.parametrize("alone", [True, False])
def test_an_odd_slot_gives_a_small_result_and_the_others_go_on(cli, texts, alone):
    others = [] if alone else invented.posts({"flood": (0, 1, 3), "election": (0, 1, 3)})
    odd = [post(text, 2.5, f"odd{number}") for number, text in enumerate(texts)]
    invented.write(Path("in.jsonl"), others + odd)
    assert cli("run", "in.jsonl", "-o", "a.tide", "--slot", "1d", "--window", "1").status == 0
    for view in ([], ["--slot", "2021-03-03"], ["--search", "volcano"]):
        assert cli("show", "a.tide", *view).status == 0
    run = topictide.open("a.tide")
    on_the_day = pl.col("slot").dt.day() == 3
    assert run.slots().filter(on_the_day).select("posts", "texts").row(0) == (
        len(texts),
        len(set(texts)),
    )
    statuses = set(run.posts().filter(on_the_day)["status"])
    assert statuses == {"empty"} if "" in texts else statuses < {"assigned", "unassigned", "empty"}
    if not alone:
        assert run.timeline().filter(chain=chain_about(run, "flood"))["slot"].max().day == 4
