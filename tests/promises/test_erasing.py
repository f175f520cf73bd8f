"""An erased or deleted post is in no byte of the run, and the counts agree."""

import json
import random
import shutil
from pathlib import Path
from unittest.mock import Mock

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import assert_one_count, assert_same_results, chain_about
from tests.invented import post
from topictide.store.database import Database
from topictide.store.removal import Removal

CASE = Path(__file__).parents[1] / "sources/cases/jetstream_deleted.jsonl"
EVENTS = [json.loads(line) for line in CASE.read_text().splitlines()]
SECRETS = (b"zanzibar", b"quokka", b"whistleblower", b"kumquat")


def in_files(folder, secrets=SECRETS):
    data = b"".join(path.read_bytes() for path in Path(folder).glob("*.tide*")).lower()
    return [secret for secret in secrets if secret in data]


def with_secrets():
    """One author's posts head the flood, sign off alike, and make a story and a slot alone."""
    posts = invented.posts()
    for day in 0.5, 1.5, 9.5:
        for n in range(8):
            words = " ".join(random.Random(n).sample(invented.WORDS["flood"].split()[2:], 5))
            text = (
                f"Flood river {words} zanzibar #kumquat https://quokka.test/a\nSent from my quokka"
            )
            posts += [post(text, day, f"whistleblower {day} {n} {copy}") for copy in range(3)]
    for day in 2.5, 3.5, -3.5:
        posts += [
            post(f"zanzibar quokka parade {n}", day, f"whistleblower {day} {n}") for n in "abcd"
        ]
    posts.append(post("RT @whistleblower: flood zanzibar", 1.5, "retweet") | {"author": "fan"})
    return [one if "author" in one else one | {"author": "@Whistleblower"} for one in posts]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"complete_tags": True, "sentiment": True},
        {"preset": "ddtm", "topics": 4, "min_count": 2},
        {"preset": "snow2014", "topics": 20},
    ],
    ids=["default", "tags", "hindsight", "snow2014"],
)
def test_an_author_leaves_no_trace(cli, tmp_path, options):
    posts = with_secrets()
    run = topictide.track(posts, "a.tide", slot="1d", workers=1, iterations=10, **options)
    own = [one["id"] for one in posts if "label" not in one]
    flood = chain_about(run, "flood")
    run.summarize(chain=flood)
    run.exclude(own[0])
    run.define("Like", like=own[1:40:8])
    run.define("Parade", "parade")
    sheet = run.sample(flood, 100)
    with Database("a.tide").writing() as session:
        session.previews.write("https://quokka.test/a", "Zanzibar", None, None)
    before = run.posts().filter(~pl.col("id").is_in(own))["id", "story", "chain", "strand"]
    assert len(in_files(tmp_path)) == 4

    assert f"Erased {len(own)} posts" in cli("erase", "a.tide", "--author", "whistleblower").out
    assert in_files(tmp_path) == []
    assert_frame_equal(run.posts()[before.columns], before)
    assert_one_count(run)
    assert run.timeline().group_by("chain").agg(pl.first("event"))["event"].unique().to_list() == [
        "born"
    ]
    assert set(run.timeline()["example_id"]) <= set(before["id"])
    assert run.validate(sheet.with_columns(fits=True))["coded"].item() == len(
        sheet.filter(~pl.col("id").is_in(own))
    )
    for command in "show", "methods", "report":
        assert cli(command, "a.tide").status == 0
    run.hierarchy(run.slots()["slot"])
    # Neither the same file nor a new post brings the author back.
    account = run.add([*posts, post("zanzibar", 9.9, "new") | {"author": "whistleblower"}])
    assert (account.stored, account.skipped) == (0, len(own) + 1)
    assert run.rebuild("b.tide").add(posts).stored == 0
    assert in_files(tmp_path) == []


def test_by_id_and_by_query_with_reposts_and_passages(tmp_path):
    long = "\n\n".join(f"Zanzibar speech part {n} " + "flood river levee " * 9 for n in range(3))
    more = [
        post(long, 1.5, "speech"),
        post("quokka flood river", 1.5, "original"),
        post("quokka flood river", 2.5, "repost") | {"repost_of": "original"},
        post("flood river kumquat", 9.5, "last"),
    ]
    run = topictide.track(more + invented.posts(), tmp_path / "a.tide", slot="1d", passages=True)
    assert run.erase("speech", "original", search="kumquat") == 6
    assert len(run.posts()) == 600 and in_files(tmp_path) == []
    assert run.erase("speech", "original", search="kumquat") == 0
    assert run.add(more).stored == 0
    # A new post may get an erased one's key, and must not inherit its place in anything.
    run.add([post("comet tail", 9.9, "new")])
    assert_one_count(run)


def test_a_mistake_erases_nothing(cli, run_file):
    before = run_file.read_bytes()
    for arguments, cause, status in [
        ((), "give the ids", 2),
        (("p1", "nope"), "has no post 'nope'", 1),
        (("p1", "--author", "nobody"), "has no post by 'nobody'", 1),
        (("--search", "NOT flood"), "needs a word", 1),
        (("--search", ""), "needs a word", 1),
        (("--search", "(flood"), "bracket", 1),
    ]:
        assert cause in cli("erase", run_file, *arguments).error(status)
    assert run_file.read_bytes() == before


@pytest.mark.parametrize("step", ["conclude", "sweep"])
def test_the_same_command_finishes_one_that_was_stopped(tmp_path, monkeypatch, step):
    posts = [*invented.posts(), post("flood river zanzibar", 1.5, "mine")]
    run = topictide.track(posts, tmp_path / "a.tide", slot="1d", workers=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Removal, step, Mock(side_effect=KeyboardInterrupt))
        run.erase("mine")
    assert_one_count(run)
    run.erase("mine")
    assert len(run.posts()) == 600 and in_files(tmp_path) == []


def test_a_run_that_has_lost_every_post_opens_and_goes_on(cli, run_file, planted):
    with topictide.open(run_file) as run:
        assert run.erase(*planted.posts()["id"]) == 600
        for command in "show", "methods", "report", "check":
            assert cli(command, run_file).status == 0
        run.add(
            [
                one | {"id": f"new {one['id']}", "time": one["time"].replace("2021", "2022")}
                for one in invented.posts()
            ]
        )
        assert_one_count(run)


@pytest.mark.parametrize("cut", [32, 30, 31])
@pytest.mark.parametrize("backwards", [False, True])
def test_jetstreams_deletions_and_takedowns(cut, backwards, tmp_path):
    pieces = [piece for piece in (EVENTS[:cut], EVENTS[cut:]) if piece][:: -1 if backwards else 1]
    run = topictide.track(EVENTS[-3:-2], tmp_path / "a.tide", slot="5m", grace="1h", workers=1)
    for piece in pieces * 2:
        account = run.add(piece)
        assert account.read == account.stored + account.already_stored + account.skipped
    assert in_files(tmp_path, (b"withdrawn", b"takendown", b"user0/", b"user1/")) == []
    assert len(run.posts()) == 28
    assert_one_count(run)


def test_deletions_in_the_same_file_give_the_run_without_those_posts(tmp_path):
    run = topictide.track(CASE, tmp_path / "a.tide", slot="5m")
    assert in_files(tmp_path, (b"withdrawn", b"takendown")) == []
    assert_same_results(run, topictide.track(EVENTS[2:30], slot="5m"))


def test_an_account_that_is_back_may_post_again():
    again = EVENTS[1] | {"time_us": EVENTS[-1]["time_us"] + 9**9}
    again["commit"] = again["commit"] | {"rkey": "new", "record": {"text": "Ferry storm"}}
    throttled = EVENTS[-1] | {
        "did": "did:plc:user2",
        "account": {"active": False, "status": "throttled"},
    }
    assert len(topictide.track([*EVENTS, again, throttled], slot="5m").posts()) == 29


@pytest.mark.parametrize("match", [(), ("--match", "ferry")])
def test_watch_erases_from_closed_slots(cli, tmp_path, match, monkeypatch):
    for events in EVENTS[:30], EVENTS[30:]:
        with invented.write(tmp_path / "in.jsonl", events).open() as lines:
            monkeypatch.setattr("sys.stdin", lines)
            outcome = cli("watch", "-", "-o", "a.tide", "--slot", "1m", *match)
    assert "Erased 2 stored posts" in outcome.err
    assert in_files(tmp_path, (b"withdrawn", b"takendown")) == []
    assert_one_count(topictide.open("a.tide"))


def test_the_notices_of_twitter_and_mastodon(tmp_path):
    def tweet(id, text, **more):
        time = "Fri Mar 01 10:00:00 +0000 2024"
        return {"id_str": id, "created_at": time, "text": text, "user": {"id_str": "7"}} | more

    def status(id, text):
        record = {"id": id, "uri": f"https://far.test/{id[::-1]}", "account": {"acct": "ann"}}
        return record | {"content": text, "created_at": "2024-03-01T10:00:00Z"}

    gone = tweet("1", "zanzibar ferry")
    posts = [gone, tweet("2", "RT", retweeted_status=gone), tweet("3", "ferry")]
    posts += [status("45", "quokka ferry"), status("67", "ferry")]
    run = topictide.track(posts, tmp_path / "a.tide", slot="1d")
    notices = [{"delete": {"status": {"id": 1}}}, {"event": "delete", "payload": "45"}]
    assert run.add(notices).erased == 3
    assert run.add(posts).stored == 0
    assert run.posts()["text"].to_list() == ["ferry"] * 2 and in_files(tmp_path) == []


@pytest.mark.parametrize("version", [1, 2])
def test_in_a_run_of_an_earlier_release(tmp_path, version):
    path = shutil.copy(Path(__file__).parents[1] / f"fixtures/format-{version}.tide", tmp_path)
    with topictide.open(path) as run:
        assert in_files(tmp_path, [b"sandbag"]) and run.erase(search="sandbags") > 10
        assert not in_files(tmp_path, [b"sandbag"])
        assert_one_count(run)
