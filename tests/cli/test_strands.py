import shutil
import sqlite3
from contextlib import closing

import pytest

from tests import invented, stranded
from tests.stranded import DOCKS, ELECTION, FLOOD, STRIKE, VALLEY


def ids(page):
    return [id for _, id, _ in stranded.listed(page)]


def test_a_story_lists_its_strands_in_time_order(cli, strands_file):
    page = cli("show", strands_file, "--story", VALLEY).out
    assert ids(page) == [ELECTION, STRIKE, FLOOD]
    assert "2021-03-01 to 2021-03-03, 22 posts with those in other stories" in page
    assert "2 posts in no strand" in page


def test_the_smaller_strands_are_folded(cli, strands_file):
    page = cli("show", strands_file, "--story", VALLEY, "--top", 2).out
    assert ids(page) == [ELECTION, FLOOD]
    assert "1 smaller strand with 10 posts" in page


def test_a_split_is_told_on_both_sides_and_in_the_strand(cli, strands_file):
    for story in VALLEY, DOCKS:
        splits = cli("show", strands_file, "--story", story).out.partition("Splits")[2]
        assert f"2021-03-04: #{DOCKS} " in splits and f" split from #{VALLEY} " in splits
    page = cli("show", strands_file, "--strand", STRIKE).out
    assert "Born  2021-03-01 to 2021-03-05" in page and "Back" not in page
    before, after = page.partition("Part of\n")[2].splitlines()
    assert before.startswith(f"  #{VALLEY} ") and before.endswith("to 2021-03-03, 10 posts")
    assert after.startswith(f"  #{DOCKS} ") and after.endswith("to 2021-03-05, 12 posts")


def test_a_story_with_much_of_the_run_or_slot_is_opened_unasked(cli, strands_file):
    whole, latest = cli("show", strands_file).out.split("Latest slot")
    assert (ids(whole), ids(latest)) == ([FLOOD, ELECTION, STRIKE], [FLOOD, ELECTION])


def test_a_story_with_little_of_the_slot_is_not_opened(cli, strands_file):
    with closing(sqlite3.connect(shutil.copy(strands_file, "a.tide"))) as connection, connection:
        connection.execute("UPDATE slots SET posts = 10 * posts")
    assert ids(cli("show", "a.tide", "--slot", "2021-03-04").out) == []


def test_run_and_watch_open_it_too(cli, tmp_path, monkeypatch):
    posts = invented.write(tmp_path / "posts.jsonl", stranded.posts())
    with stranded.as_planned(), posts.open() as stdin:
        assert ids(cli("run", posts, "-o", "a.tide", "--slot", "1d").out)[0] == FLOOD
        monkeypatch.setattr("sys.stdin", stdin)
        pages = cli("watch", "-", "-o", "b.tide", "--slot", "1d").out.split("Slot ")
    assert ids(pages[2]) == [FLOOD, ELECTION]


@pytest.mark.parametrize("strand", [99, -1, 10**30])
def test_a_strand_that_is_not_there(cli, strands_file, strand):
    assert f"has no strand {strand};" in cli("show", strands_file, "--strand", strand).error()


def test_a_strand_is_asked_for_alone(cli, strands_file):
    assert "only one" in cli("show", strands_file, "--strand=11", "--story=1").error(status=2)


def test_strands_and_boilerplate_are_only_text(cli, strands_file):
    with closing(sqlite3.connect(shutil.copy(strands_file, "a.tide"))) as connection, connection:
        text = "[red]a \x1b[2J\x9b2J\u202e b"
        connection.execute(
            "UPDATE strand_timeline SET headline = ?1, keywords = json_array(?1)", (text,)
        )
        connection.execute("INSERT INTO boilerplate SELECT slot, ?, 2 FROM slots", (text,))
        connection.execute("DELETE FROM meta WHERE key = 'view_version'")
    for view in [], ["--story", VALLEY], ["--strand", FLOOD]:
        page = cli("show", "a.tide", *view).out
        assert "[red]a" in page and page.replace("\n", "").isprintable()
    assert 'b" in 10 posts' in cli("show", "a.tide").out


def test_the_run_says_what_it_left_out(cli, tmp_path):
    footer = "Sent from the Harbour Courier help desk, do not reply"
    posts = invented.posts({"flood": [0, 1], "comet": [0, 1], "strike": [0, 1]})
    for post in posts[::2]:
        post["text"] += f"\n{footer}"
    for name, piece in ("first", posts[:-10]), ("last", posts[-10:]):
        file = invented.write(tmp_path / f"{name}.jsonl", piece)
        summary = cli("run", file, "-o", "a.tide", "--slot", "1d").out
    for page in summary, cli("show", "a.tide").out:
        left_out = page.partition("Left out of the model as boilerplate")[2]
        assert "Harbour Courier help desk" in left_out and "in 75 posts" in left_out
