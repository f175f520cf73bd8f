"""Standard input and growing files."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results, chain_about
from tests.sources import records
from tests.sources.live.conftest import wait_until
from topictide.cli import progress
from topictide.store.tables import Tables

POSTS = invented.posts()
LINES = [json.dumps(post) + "\n" for post in POSTS]


def append(path, *texts):
    with path.open("a", encoding="utf-8") as file:
        file.writelines(texts)


@pytest.fixture
def pipe(cli, monkeypatch, tmp_path):
    """Give `watch` this text on standard input."""

    def pipe(text, *options):
        (tmp_path / "piped").write_bytes(text.encode() if isinstance(text, str) else text)
        with (tmp_path / "piped").open() as file:
            monkeypatch.setattr(sys, "stdin", file)
            return cli("watch", "-", "-o", "live.tide", "--slot", "1d", "--workers", 1, *options)

    return pipe


def test_mastodons_http_stream_on_standard_input(pipe):
    assert "2 records: 1 stored" in pipe(records.EVENT_STREAM).err


@pytest.mark.parametrize("encoding", ["cp1254", "utf-16"])
def test_a_pipe_in_a_named_encoding_which_is_remembered(pipe, encoding):
    pipe("date,text\n2021-03-01,Işık\n".encode(encoding), "--encoding", encoding)
    pipe("date,text\n2021-03-02,Işık\n".encode(encoding))
    assert topictide.open("live.tide").posts()["text"].to_list() == ["Işık"] * 2


def test_a_growing_file_stopped_and_resumed_equals_one_run(watcher, tmp_path, planted):
    path = tmp_path / "growing"
    append(path, LINES[0])
    with watcher.following(path):
        watcher.wait_for(1)
        append(path, *LINES[1:200], LINES[200][:30])
        watcher.wait_for(200)
    append(path, LINES[200][30:], *LINES[201:])
    with watcher.following(path):
        watcher.wait_for(len(POSTS))
    assert watcher.account.read == watcher.account.stored == len(POSTS) - 200
    assert watcher.run.skipped().is_empty()
    assert_same_results(watcher.run, planted)
    assert watcher.announced == planted.slots()["slot"].cast(int).to_list()[:-1]


def test_a_growing_table_without_ids_keeps_its_repeats(watcher, tmp_path):
    path, row = tmp_path / "growing", '25/03/2021 10:00;"river\nflood"\n'
    append(path, "\ufeffValley log\r\nDate;Text\r\n")
    for count in (1, 2):
        append(path, row)
        with watcher.following(path):
            watcher.wait_for(count)
        assert watcher.account.read == 1
    assert watcher.run.posts()["text"].to_list() == ["river\nflood"] * 2


@pytest.mark.skipif(os.name != "posix", reason="renames an open file")
def test_a_file_that_is_rotated_or_overwritten(watcher, tmp_path):
    path = tmp_path / "growing"
    append(path, *LINES[:5])
    with watcher.following(path):
        watcher.wait_for(5)
        append(path.rename(tmp_path / "old"), LINES[5])
        append(path, *LINES[6:9])
        watcher.wait_for(9)
        path.write_text(LINES[9])
        watcher.wait_for(10)
    path.write_text("".join(LINES[10:13]))
    with watcher.following(path):
        watcher.wait_for(13)
    assert watcher.run.posts()["id"].to_list() == [post["id"] for post in POSTS[:13]]


def test_each_closed_slot_gets_a_page(pipe, planted):
    outcome = pipe("".join(LINES))
    assert outcome.status == 0
    headings = [line.split()[1] for line in outcome.out.splitlines() if line.startswith("Slot ")]
    assert headings == [f"2021-03-0{day}" for day in range(1, 10)]
    assert f"{len(POSTS)} stored" in outcome.err


def test_json_events_are_the_timeline(pipe, planted):
    events = list(map(json.loads, pipe("".join(LINES), "--json").out.splitlines()))
    closed = planted.timeline().filter(planted.timeline()["slot"] < planted.slots()["slot"][-1])
    stories = [event for event in events if event["event"] != "closed"]
    columns = ("event", "chain", "posts", "keywords")
    assert [tuple(map(story.get, columns)) for story in stories] == closed.select(columns).rows()
    assert len(events) - len(stories) == 9
    assert events[-1]["slot_end"] == "2021-03-10T00:00:00+00:00"


def test_rubbish_costs_no_post_and_closes_no_slot(pipe):
    soon = json.dumps({"time": int(time.time()) + 3600, "text": "a"})
    rubbish = b'd of a line"}\n\xff\x00\x1b[2J\n[]\n{"time": 2021}\n' + soon.encode() + b"\n"
    outcome = pipe(rubbish + "".join(LINES[:3]).encode() + b'{"id": "cut')
    assert "Read 9 records: 3 stored, 0 already stored, 6 skipped" in outcome.err
    assert "\x1b" not in outcome.err
    assert "ahead of the clock" in topictide.open("live.tide").skipped()["reason"][4]


@pytest.mark.parametrize(
    ("terms", "kept"),
    [(["FLOOD"], "01"), (["#flood", "地震"], "14"), (["river  bank,c++"], "35")],
)
def test_match(pipe, terms, kept):
    texts = ["a Flood!", "#flood", "floodlights", "the river\nbank", "北京地震了", "C++ news"]
    lines = (json.dumps(invented.post(text, 0.5, str(id))) for id, text in enumerate(texts))
    outcome = pipe("\n".join(lines), *(word for term in terms for word in ("--match", term)))
    assert "".join(topictide.open("live.tide").posts()["id"]) == kept
    assert "Left out by --match: 4 records" in outcome.err


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (b"\x1f\x8b\x08", (), "give other files to `topictide run`"),
        (json.dumps(POSTS[:2]), (), "give other files to `topictide run`"),
        ("date,words\n2021,a\n", (), "no text column"),
        ('{"words": "a"}', (), "no record is a usable post"),
        ("date,text\n01/02/2021,a\n", (), "give --time-format"),
        (LINES[0], ("--preset", "ddtm"), "needs all its posts at once"),
        (LINES[0], ("--match", " "), "--match needs a word"),
        (LINES[0], ("--format", "xlsx"), "watch takes --format jsonl"),
    ],
    ids=range(8),
)
def test_a_mistake_gives_one_line_and_no_run(pipe, text, options, cause):
    outcome = pipe(text, *options)
    assert outcome.status
    assert cause in outcome.err.splitlines()[-1]
    assert not Path("live.tide").exists()


def test_sources_that_cannot_be_watched(cli):
    assert "no such file" in cli("watch", "a.jsonl", "-o", "live.tide").error()
    assert "is a folder" in cli("watch", ".", "-o", "live.tide").error()
    assert "give one source" in cli("watch", "-", "a.jsonl", "-o", "live.tide").error(2)
    assert "give a feed's URL" in cli("watch", "ws://", "-o", "live.tide").error(2)


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
def test_ctrl_c_on_a_silent_pipe_leaves_one_finished_file(tmp_path):
    path = tmp_path / "live.tide"
    command = [sys.executable, "-m", "topictide", "watch", "-", "-o", path, "--slot", "1d"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "--json", "--workers", "1"], text=True, **pipes) as process:
        try:
            process.stdin.write("".join(LINES[:60]))
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["event"] == "born"
            wait_until(lambda: len(topictide.open(path).posts()) == 60)
            process.send_signal(signal.SIGINT)
            assert process.wait(120) == 0
        finally:
            process.kill()
        assert "60 stored" in process.stderr.read()
    assert list(tmp_path.iterdir()) == [path]
    assert topictide.open(path).slots()["posts"].to_list() == [50, 10]


def test_a_slot_is_printed_from_the_past_of_its_own_stories_only(pipe, cli, monkeypatch):
    days = {"flood": range(6), "election": range(6), "comet": (0, 6, 7)}
    lines = [json.dumps(post) + "\n" for post in invented.posts(days)]
    pipe("".join(lines[:-25]))
    run, chains, read = topictide.open("live.tide"), set(), Tables.read

    def noting(self, *table, **among):
        rows = read(self, *table, **among)
        chains.update(rows.get_column("chain", default=()))
        return rows

    with monkeypatch.context() as patch:
        patch.setattr(Tables, "read", noting)
        patch.setattr(progress, "conclude", lambda *_: None)
        page = pipe("".join(lines[-25:])).out
    assert chains == {chain_about(run, "comet"), run.posts()["subject"][-1]}
    assert page.strip() in cli("show", "live.tide", "--slot", "2021-03-07", "--top", 5).out
