"""Input on which other topic trackers have gone wrong, from the file to the tables."""

import csv
import os
import subprocess
import sys
from functools import partial
from itertools import combinations, permutations

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import chain_about

track = partial(topictide.track, slot="1d", workers=1)
POSTS = invented.posts({"flood": (0, 1), "election": (0, 1)})


def write_table(path, posts):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["id", "time", "text"], extrasaction="ignore")
        writer.writeheader()
        writer.writerows(posts)
    return path


def all_terms(run):
    return {*run.terms()["term"], *run.topics()["keywords"].explode()}


@pytest.mark.parametrize("through", ["frame", "csv", "jsonl", "xlsx", "parquet"])
def test_blank_null_and_numeric_texts_never_yield_nan(tmp_path, through):
    cells = [None, float("nan"), "", " ", 7, 2.5] * 10
    odd = [invented.post(cell, 0.5, f"odd{number}") for number, cell in enumerate(cells)]
    frame, path = pd.DataFrame(POSTS + odd), tmp_path / f"posts.{through}"
    writers = {
        "frame": lambda path: None,
        "csv": partial(frame.to_csv, na_rep="nan"),
        "jsonl": partial(invented.write, records=POSTS + odd),
        "xlsx": frame.to_excel,
        "parquet": pl.DataFrame(POSTS + odd, {"id": str, "time": str, "text": str}).write_parquet,
    }
    writers[through](path)
    run = track(frame if through == "frame" else path)
    stored = run.posts().filter(pl.col("id").str.starts_with("odd"))
    assert stored["status"].to_list() == ["empty"] * len(odd)
    assert not stored["text"].str.contains("(?i)nan|none").any()
    assert "nan" not in all_terms(run)


def test_an_empty_post_shifts_no_other_result():
    empty = [invented.post("", day, f"empty{day}") for day in (0, 0.5, 1.5)]
    columns = ["id", "status", "topic", "theme", "chain", "score"]
    with_empty = track(empty + POSTS).posts().filter(pl.col("text") != "")
    assert_frame_equal(with_empty[columns], track(POSTS).posts()[columns], check_exact=True)


@pytest.mark.parametrize("write", [write_table, invented.write])
def test_long_ids_that_differ_in_the_last_digit_stay_apart(tmp_path, write):
    ids = [1763504342016000001, 1763504342016000002]
    run = track(write(tmp_path / "posts", [invented.post("river flood", 0, id) for id in ids]))
    assert run.posts()["id"].to_list() == list(map(str, ids))


@pytest.mark.parametrize("ending", ["…", "...", " …", "… https://t.co/a", "… http:/…"])
def test_the_fragment_of_a_cut_retweet_is_no_keyword(ending):
    cut = [post | {"text": f"RT @mill: {post['text']} evacu{ending}"} for post in POSTS]
    terms = all_terms(track(cut))
    assert "flood" in terms
    assert not {"evacu", "rt", "mill", "http", "https"} & terms


def test_a_post_on_a_boundary_is_in_the_later_slot_only():
    run = track([invented.post("river flood", day, str(day)) for day in (0.5, 1, 1.5)])
    assert run.slots()["posts"].to_list() == [1, 2]
    assert [slot.day for slot in run.posts()["slot"]] == [1, 2, 2]


@pytest.mark.skipif(os.name != "posix", reason="sets the machine's zone through TZ")
@pytest.mark.slow
def test_one_instant_is_in_one_slot_under_any_machine_zone(tmp_path):
    times = ["2021-03-01T23:30Z", "2021-03-02T01:30+02:00", "2021-03-01 23:30", 1614641400]
    path = write_table(
        tmp_path / "posts", [{"id": id, "time": at, "text": "flood"} for id, at in enumerate(times)]
    )
    script = (
        "import os, sys, time, topictide\n"
        "for zone in ('UTC0', 'WEST8', 'EAST-14'):\n"
        "    os.environ['TZ'] = zone; time.tzset()\n"
        "    run = topictide.track(sys.argv[1], slot='1d')\n"
        "    [(slot, posts)] = run.slots()['slot', 'posts'].rows()\n"
        "    print(slot.isoformat(), posts)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, path], text=True)
    assert printed.splitlines() == ["2021-03-01T00:00:00+00:00 4"] * 3


def test_a_day_without_posts_ends_no_chain():
    run = track(invented.posts({"flood": (0, 1, 3), "election": (0, 1, 3)}))
    course = run.timeline().filter(pl.col("chain") == chain_about(run, "flood"))
    assert course["event"].to_list() == ["born", "continuing", "continuing"]


def test_a_hashtag_first_seen_on_day_two_can_lead_a_new_chain():
    triples = combinations(invented.WORDS["comet"].split()[:7], 3)
    tagged = [
        invented.post(f"#SkyWatch {' '.join(words)}", 1.5, f"t{id}")
        for id, words in enumerate(triples)
    ]
    run = track(POSTS + tagged)
    [story] = run.timeline().filter(pl.col("chain") == chain_about(run, "#SkyWatch")).to_dicts()
    assert (story["event"], story["slot"].day, story["keywords"][0]) == ("born", 2, "skywatch")


@pytest.mark.parametrize("write", [write_table, invented.write])
def test_a_nul_or_a_huge_cell_loses_no_row(tmp_path, write):
    texts = ["river\0 flood", "levee mud " * 20_000, "boats"]
    posts = [invented.post(text, 0.5, str(id)) for id, text in enumerate(texts)]
    run = track(write(tmp_path / "posts", posts))
    assert run.posts()["text"].to_list() == ["river flood", *texts[1:]]


def test_deleted_reddit_posts_form_no_topic():
    texts = [post["text"] for post in POSTS] + ["[deleted]", "[removed]"] * 30
    run = track(
        {"id": str(id), "created_utc": 1614600000, "subreddit": "rivers", "body": text}
        for id, text in enumerate(texts)
    )
    assert (run.posts()["status"] == "empty").sum() == 60
    assert not {"deleted", "removed"} & all_terms(run)


def test_stories_in_chinese_are_found_with_no_option():
    words = ["洪水 河流 堤坝 暴雨 救援 桥梁", "选举 市长 投票 辩论 选民 议会"]
    texts = ["的".join(chosen) for story in words for chosen in permutations(story.split(), 3)]
    run = track(invented.post(text, 0.5, str(id)) for id, text in enumerate(texts))
    assert chain_about(run, "洪水") != chain_about(run, "选举")
    assert {"洪水", "选举"} <= all_terms(run)
    assert "的" not in all_terms(run)


def test_fields_that_read_zero_are_stored_as_text():
    run = track([invented.post("0", 0, "0") | {"author": "0", "title": "0"}])
    assert run.posts()["id", "text", "author", "title"].row(0) == ("0",) * 4
