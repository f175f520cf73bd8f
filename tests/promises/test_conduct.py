"""Promises 6 to 8: stored settings, bounded memory, and no network."""

import socket
import tracemalloc

import pytest

import topictide
from tests import invented
from tests.compare import chain_about
from tests.invented import post
from topictide import TopictideError


def test_settings_are_printed_stored_and_defended(cli, tmp_path):
    first = invented.write(tmp_path / "a.jsonl", invented.posts()[:100])
    second = invented.write(tmp_path / "b.jsonl", invented.posts()[100:200])
    (tmp_path / "stop.txt").write_text("River\nlevee\n")
    made = cli("run", first, "-o", "r.tide", "--slot=24h", "--window=2", "--stopwords=stop.txt")
    assert "slot 1d, window 2" in made.err
    (tmp_path / "stop.txt").unlink()

    assert "--window 3 conflicts" in cli("run", second, "-o", "r.tide", "--window", "3").error()
    assert len(topictide.open("r.tide").posts()) == 100
    assert cli("run", second, "-o", "r.tide", "--slot", "1d").status == 0
    run = topictide.open("r.tide")
    assert (run.settings.window, run.settings.stopwords) == (2, ("levee", "river"))
    assert {"flood", "river"} & set(run.terms()["term"]) == {"flood"}


def test_an_automatic_slot_is_then_fixed():
    run = topictide.track(invented.posts(), workers=1)
    assert run.settings.slot == "1d"
    run.add([post("river flood", 900, "later")], slot="auto")
    assert run.slots()["slot_end"][-1].day - run.slots()["slot"][-1].day == 1
    with pytest.raises(TopictideError, match="--slot 1w conflicts"):
        run.add([post("river flood", 901, "last")], slot="1w")


@pytest.mark.slow
def test_memory_follows_the_window(tmp_path, planted, monkeypatch):
    # The subjects' sample grows up to its limit, so both streams must be past that.
    monkeypatch.setattr("topictide.pipeline.subjects._SAMPLE_CHARACTERS", 400_000)

    def peak(days):
        posts = invented.posts({"flood": range(days), "comet": range(days)}, per_day=40)
        # Long posts, so that holding on to them would show above all else. Even the shorter
        # stream has several times the text that is counted at once.
        padded = (record | {"text": record["text"] + f"{'':299}." * 20} for record in posts)
        path = invented.write(tmp_path / f"{days}.jsonl", padded)
        tracemalloc.start()
        try:
            topictide.track(path, tmp_path / f"{days}.tide", slot="1d", workers=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(48) < 1.5 * peak(16)


def test_empty_slots_cost_nothing_and_end_no_chain():
    days = {"flood": (0, 1, 1000), "election": (0, 1, 1000)}
    run = topictide.track(invented.posts(days), slot="1d", workers=1)
    assert len(run.slots()) == 3
    events = run.timeline().filter(chain=chain_about(run, "flood"))["event"]
    assert events.to_list()[-2:] == ["continuing", "continuing"]


def test_no_command_uses_the_network(cli, tmp_path, monkeypatch):
    attempts = []
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.setattr(socket, name, lambda *args, **_: attempts.append(args))
    linked = [p | {"text": p["text"] + " http://127.0.0.1/a"} for p in invented.posts()[:150]]
    path = invented.write(tmp_path / "linked.jsonl", linked)
    for args in (
        ["read", path],
        ["run", path, "-o", "a.tide"],
        ["show", "a.tide"],
        ["export", "a.tide", "posts", "-o", "posts.parquet"],
        ["rebuild", "a.tide", "-o", "b.tide"],
    ):
        assert cli(*args).status == 0
    assert attempts == []
