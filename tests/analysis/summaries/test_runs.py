"""Summaries of a run's chains and slots."""

import shutil
import sqlite3
import sys
from contextlib import closing
from zlib import crc32

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented, stranded
from tests.compare import chain_about
from topictide.analysis.summaries import meaning, writer
from topictide.store.database import Database


def test_a_course_has_a_dated_paragraph_for_each_episode(run):
    flood = chain_about(run, "flood")
    rows = run.summarize(chain=flood)
    days = rows.select("event", pl.col("slot", "slot_end").dt.day(), "method").rows()
    assert days == [("born", 1, 4, "extractive"), ("back", 8, 11, "extractive")]
    assert rows["posts"].sum() == len(run.posts().filter(chain=flood))
    for row in rows.to_dicts():
        cited = run.posts().filter(pl.col("id").is_in(row["post_ids"])).sort("time")
        assert set(cited["chain"]) == {flood}
        assert cited["time"].is_between(row["slot"], row["slot_end"]).all()
        assert row["text"] == "\n".join(
            f"{t:%F}: {text}." for t, text in cited["time", "text"].rows()
        )
        assert row["post_ids"] == cited["id"].to_list()


def test_a_briefing_says_what_is_new_back_and_fading(run):
    stories = {chain_about(run, word): word for word in invented.WORDS}

    def events(slot, **options):
        rows = run.summarize(slot=slot, **options)
        return [(event, stories[chain]) for event, chain in rows.select("event", "chain").rows()]

    assert events("2021-03-04") == [
        ("born", "comet"),
        ("continuing", "election"),
        ("fading", "flood"),
    ]
    assert ("back", "flood") in events("2021-03-08 12:00", top=1)
    assert len(events("2021-03-08", top=1)) == 2
    assert events("2021-03-04", focus="telescope") == [("born", "comet")]
    assert events("2021-03-04", focus=chain_about(run, "flood")) == [("fading", "flood")]
    assert events("2021-03-04", without=[chain_about(run, "comet")])[0][1] == "election"


def test_words_and_chains_steer_a_course(run):
    flood, comet = chain_about(run, "flood"), chain_about(run, "comet")
    rows = run.summarize(chain=flood, focus="Sandbag", without="rain, mud")
    for sentence in " ".join(rows["text"]).split(". "):
        assert "sandbags" in sentence and not {"rain", "mud"} & set(sentence.split())
    assert rows.select("focus", "without").row(0) == (["sandbag"], ["mud", "rain"])
    assert len(run.summarize(chain=flood, without=comet)) == 2
    with pytest.raises(topictide.TopictideError, match=f"--focus #{comet} matches nothing"):
        run.summarize(chain=flood, focus=f"#{comet}")


def test_summaries_are_cached_once(run, monkeypatch):
    first = run.summarize(chain=1)
    monkeypatch.setattr(writer, "quote", None)
    assert_frame_equal(run.summarize(chain=1), first)
    assert_frame_equal(topictide.open("news.tide").summaries(), first)


def test_an_append_drops_only_the_summaries_of_open_slots(run):
    flood = chain_about(run, "flood")
    before = run.summarize(chain=flood)
    run.add(invented.posts({"flood": [10]}, seed=1))
    assert_frame_equal(run.summaries(), before[:1])
    after = run.summarize(chain=flood)
    assert after["posts"].to_list() == [before["posts"][0], before["posts"][1] + 25]
    assert_frame_equal(run.summaries(), after)


def test_a_run_that_is_being_written_still_gives_its_summary(run, cli):
    with Database("news.tide").locked():
        outcome = cli("summarize", "news.tide", "--chain", 1)
    assert outcome.status == 0 and "Quoted from posts" in outcome.out
    assert "not stored" in outcome.err and run.summaries().is_empty()


def test_the_command_prints_dates_and_sources(run, cli):
    flood = chain_about(run, "flood")
    course = cli("summarize", "news.tide", "--chain", flood).out
    assert "2021-03-01 to 2021-03-03  born" in course and "2021-03-10  back" in course
    assert all(id in course for id in run.summaries()["post_ids"].explode())
    briefing = cli("summarize", "news.tide", "--slot", "2021-03-04").out
    assert briefing.index("New") < briefing.index("comet") < briefing.index("Fading")
    assert "0 posts, down from 30" in briefing


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ([], 2, "either --chain ID or --slot TIME"),
        (["--chain", 99], 1, "no chain 99"),
        (["--chain", 1, "--without", 99], 1, "no chain 99"),
        (["--chain", 1, "--without", 1], 1, "nothing of chain 1"),
        (["--chain", 1, "--focus", "zeppelin"], 1, "--focus zeppelin matches nothing in chain 1"),
        (["--slot", "2021-03-02", "--focus", "lev"], 1, "--focus lev matches nothing in slot"),
        (["--chain", 1, "--focus", "?"], 1, "holds no word"),
        (["--slot", "1999"], 1, "no slot with posts"),
    ],
)
def test_bad_input_gets_one_line(run, cli, options, status, cause):
    assert cause in cli("summarize", "news.tide", *options).error(status)


def test_a_missing_extra_names_the_command(run, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    line = cli("summarize", "news.tide", "--chain", 1, "--model", "any").error()
    assert "pip install 'topictide[summaries]'" in line


def test_posts_stay_text(cli):
    posts = invented.posts({"flood": range(2)})
    for post in posts:
        post["text"] = f"[bold]\x1b[2J {post['text']}"
        post["id"] += "\x1b[0m"
    topictide.track(posts, "news.tide", slot="1d")
    out = cli("summarize", "news.tide", "--chain", 1).out
    assert "[bold]" in out and "\x1b" not in out


def test_a_course_tells_each_large_strand(strands_file, tmp_path):
    run = topictide.open(shutil.copy(strands_file, tmp_path))
    cited = run.summarize(chain=stranded.VALLEY)["post_ids"].explode().to_list()
    strands = run.posts().filter(pl.col("id").is_in(cited))["strand"]
    assert {stranded.FLOOD, stranded.ELECTION} <= set(strands)


def test_a_post_without_an_anchor_is_never_quoted(run):
    with closing(sqlite3.connect("news.tide")) as connection, connection:
        connection.execute("UPDATE posts SET text = 'Pancakes ' || id WHERE id LIKE 'flood%'")
    with pytest.raises(topictide.TopictideError, match="matches nothing"):
        run.summarize(chain=chain_about(run, "flood"), focus="pancakes")


def test_with_embeddings_a_focus_matches_by_meaning(reports, monkeypatch):
    def embed(texts, settings):
        """Here "barricade" means "sandbags", and nothing else is like anything."""
        seeds = [0 if "sandbags" in t or t == "barricade" else crc32(t.encode()) for t in texts]
        return np.array([np.random.default_rng(seed).normal(size=256) / 16 for seed in seeds])

    run = topictide.track(reports, slot="1d", workers=1)
    flood = chain_about(run, "flood")
    with pytest.raises(topictide.TopictideError, match="matches nothing"):
        run.summarize(chain=flood, focus="barricade")
    monkeypatch.setattr(meaning, "has_model", lambda settings: True)
    monkeypatch.setattr(meaning.text, "embed", embed, raising=False)
    lines = "\n".join(run.summarize(chain=flood, focus="barricade")["text"]).splitlines()
    assert lines and all("sandbags" in line for line in lines)


def test_a_post_that_ends_in_a_long_run_of_dots_is_summarised():
    posts = invented.posts({"flood": [0]})
    posts[0]["text"] += " " + "a." * 10_000
    assert len(topictide.track(posts, slot="1d", workers=1).summarize(chain=1)) == 1
