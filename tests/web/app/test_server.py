"""Whom the server lets in, what it keeps to, and what a kill leaves."""

import json
import random
import sqlite3
import threading
import time
from contextlib import closing, suppress

import polars as pl
import pytest

import topictide
from tests import invented
from tests.compare import assert_one_count, assert_same_results, chain_about
from tests.web.servers import Refused

pytestmark = pytest.mark.slow


def as_csv(posts):
    return pl.DataFrame(posts).write_csv().encode()


def test_only_its_own_page_is_let_in(serve, run_file, planted):
    server, flood = serve(run_file), chain_about(planted, "flood")
    assert server.address.startswith("http://127.0.0.1:") and len(server.root) > 30
    status, _, headers = server.request("GET", "")
    assert status == 200 and "script-src 'self';" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    for path in "/", "/ask/runs", f"{server.root[:-2]}/ask/runs":
        assert server.request("GET", path)[0] == 403
    assert (
        server.request("GET", "ask/runs", headers={"Host": f"example.org:{server.port}"})[0] == 403
    )

    edit = json.dumps({"run": run_file.name, "action": "hide", "stories": [flood]})
    for foreign in (
        {"Origin": "https://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert server.request("POST", "do/edit", edit, foreign)[0] == 403
    assert server.request("GET", "do/edit", edit)[0] == 405
    assert server.ask("edits") == []
    own = {"Origin": f"http://127.0.0.1:{server.port}"}
    assert server.request("POST", "do/edit", edit, own)[0] == 200 and server.ask("edits")


def test_no_name_leads_out_of_the_folder(serve, run_file, tmp_path):
    (folder := tmp_path / "served").mkdir()
    (folder / "link.tide").symlink_to(run_file)
    server = serve(folder)
    assert server.ask("runs")["runs"] == []
    for name in f"../{run_file.name}", str(run_file), "link.tide", "", None:
        with pytest.raises(Refused, match="has no run called"):
            server.ask("core", run=name)
    for name in "../a.csv", "/a.csv", "a/../../b.csv", "a\\b.csv":
        with pytest.raises(Refused, match="can't be a file's name"):
            server.upload(name, b"text")
    batch = server.upload("a.csv", as_csv(invented.posts()))
    with pytest.raises(Refused, match="give the run a name"):
        server.do("start", batch=batch, name="../out", options={})
    with pytest.raises(Refused, match="takes no option 'codebook'"):
        server.do("start", batch=batch, name="a", options={"codebook": str(run_file)})


def test_too_large_an_upload_is_refused_before_it_is_sent(serve, tmp_path):
    path = 'upload?with={"batch":"abcdef12","name":"a.csv"}'
    status, body, _ = serve(tmp_path).request("PUT", path, None, {"Content-Length": 5 * 10**9})
    assert status == 413 and b"up to 4 GB" in body


def test_odd_requests_get_a_message_and_no_traceback(serve, run_file):
    server = serve(run_file)
    for name, given in (
        ("posts", {"order": "1; DROP TABLE posts"}),
        ("posts", {"page": "x"}),
        ("posts", {"where": {"absent": "x"}}),
        ("posts", {"since": "never"}),
        ("front", {"place": 10**6}),
        ("tree", {"places": [10**6]}),
        ("forecast", {"action": "drop"}),
        ("nothing", {}),
    ):
        with pytest.raises(Refused) as refusal:
            server.ask(name, **given)
        assert "failed" not in str(refusal.value) and str(run_file.parent) not in str(refusal.value)
    server.process.terminate()
    assert "Traceback" not in server.process.stderr.read()


def test_the_first_rows_are_shown_as_a_run_reads_them(serve, tmp_path):
    rows = [
        {"Said": post["text"], "Other": "x y z", "When": post["time"][:16], "Desk": "city"}
        for post in invented.posts()[:40]
    ]
    rows[3]["When"] = "some day"
    server = serve(tmp_path)
    batch = server.upload("in/a.csv", as_csv(rows))
    options = {"text_field": "Said", "keep_field": ["none", "Desk"], "timezone": "Asia/Tokyo"}
    seen = server.do("look", batch=batch, options=options)
    assert seen["columns"] == [*rows[0]] and seen["roles"]["time"] == ["When"]
    assert (seen["seen"], seen["skips"]) == (40, 1) and "some day" in seen["skipped"][0][2]

    server.do("start", batch=batch, name="Mine", options=options)
    assert server.job()["result"]["stored"] == 39
    first = topictide.open(tmp_path / "Mine.tide").posts().row(0, named=True)
    assert seen["rows"][0]["time"] == first["time"].isoformat()
    assert (seen["rows"][0]["text"], seen["rows"][0]["fields"]) == (first["text"], {"Desk": "city"})
    assert not list(tmp_path.rglob("*.csv"))


def test_a_kill_in_the_middle_of_a_run_loses_nothing(serve, tmp_path):
    posts = invented.posts(dict.fromkeys(invented.WORDS, range(25)), per_day=40)
    server = serve(tmp_path)
    server.do(
        "start", batch=server.upload("a.csv", as_csv(posts)), name="a", options={"slot": "1d"}
    )
    server.job(lambda job: job.get("total"))
    server.close()

    server = serve(tmp_path)
    assert not list(tmp_path.glob(".topictide-*"))
    assert server.ask("runs")["runs"][0]["posts"] == len(posts)
    server.do("start", run="a.tide", options={})
    assert "error" not in server.job() and not server.ask("core", run="a.tide")["isUnfinished"]
    (tmp_path / "a.csv").write_bytes(as_csv(posts))
    whole = topictide.track(tmp_path / "a.csv", slot="1d", workers=1)
    assert_same_results(topictide.open(tmp_path / "a.tide"), whole)


def test_a_kill_among_edits_loses_none_that_was_confirmed(serve, run_file):
    server, confirmed = serve(run_file), []
    keys = [post["post"] for post in server.ask("posts")["posts"]]

    def exclude():
        with suppress(Exception):
            confirmed.extend(server.do("edit", action="exclude", posts=[key]) for key in keys)

    (thread := threading.Thread(target=exclude)).start()
    while len(confirmed) < 3 and thread.is_alive():
        time.sleep(0.01)
    time.sleep(random.Random(0).random() / 20)
    server.close()
    thread.join()
    run = topictide.open(run_file)
    assert len(run.edits()) - len(confirmed) in (0, 1) and len(confirmed) >= 3
    assert_one_count(run)


def test_an_edit_waits_for_another_writer(serve, run_file, planted):
    server, flood = serve(run_file), chain_about(planted, "flood")
    before = server.ask("pulse")["revision"]
    with closing(sqlite3.connect(run_file, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert server.ask("story", id=flood)["id"] == flood
        threading.Timer(1, other.rollback).start()
        server.do("edit", action="rename", story=flood, label="Floods")
    assert server.ask("story", id=flood)["stories"][0]["label"] == "Floods"
    assert server.ask("pulse")["revision"] != before
