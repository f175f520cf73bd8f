"""Writing the page, and what goes into it."""

import random
import re
import statistics
from pathlib import Path

import polars as pl
import pytest

import topictide
from tests import invented
from tests.web.report.pages import data_of
from topictide.web.report import page


def test_the_command_and_the_method_write_the_same_page(cli, run_file):
    before = run_file.read_bytes()
    done = cli("report", run_file)
    assert (done.status, done.out) == (0, "") and "news.html" in done.err
    again = topictide.open(run_file).report("again.html")
    assert again.read_bytes() == Path("news.html").read_bytes()
    assert run_file.read_bytes() == before


def test_the_page_gives_away_no_folder(cli, run_file, posts_file):
    cli("report", run_file, "-o", "a.html", "--title", "Spring \udcff")
    data = data_of(Path("a.html"))
    assert (data["title"], data["file"]) == ("Spring ?", "news.tide")
    assert str(run_file.parent) not in str(data) and str(posts_file.parent) not in str(data)


def test_refusals(cli, run_file):
    assert "no such run" in cli("report", "absent.tide").error()
    assert "absent/a.html" in cli("report", run_file, "-o", "absent/a.html").error()
    assert ".html" in cli("report", run_file, "-o", "other.tide").error()
    assert "the run itself" in cli("report", run_file.rename("run.html")).error()
    assert [path.name for path in Path().iterdir()] == ["run.html"]


def test_a_page_shrinks_to_its_limit_and_keeps_stories_whole(tmp_path, monkeypatch):
    chance = random.Random(0)
    noise = [p | {"author": chance.randbytes(200).hex()} for p in invented.posts()]
    run = topictide.track(noise, slot="1d", workers=1)
    whole = run.report(tmp_path / "whole.html")
    assert data_of(whole)["held"]["rows"] == len(run.timeline()) and data_of(whole)["every"] == 1

    # The subjects are always held whole.
    limit = 24_000 + len(re.search(r'data-subjects" [^>]*>([^<]*)', whole.read_text("utf-8"))[1])
    monkeypatch.setattr(page, "_LARGEST_DATA", limit)
    monkeypatch.setattr(page, "_SHARE_OF_WORDS", 3_600 / limit)
    small = run.report(tmp_path / "small.html")
    data = data_of(small)
    assert sum(map(len, re.findall(r'text/plain">([^<]*)', small.read_text("utf-8")))) <= limit
    assert 0 < data["held"]["stories"] < data["totals"]["stories"] == 4 and data["every"] > 1
    slots = dict(run.stories().select("story", "slots").iter_rows())
    assert len(data["rows"]) == sum(slots[story["story"]] for story in data["stories"])
    assert all(row["typical"] for row in data_of(small, "details")["rows"])


def test_posts_that_share_an_id_are_told_apart(tmp_path):
    posts = [post | {"id": str(n % 50)} for n, post in enumerate(invented.posts())]
    run = topictide.track(posts, slot="1d", workers=1)
    story_of = dict(run.posts().select("text", "story").iter_rows())
    path = run.report(tmp_path / "a.html")
    data, details = data_of(path), data_of(path, "details")
    for row, lists in zip(data["rows"], details["rows"], strict=True):
        assert len(lists["typical"]) > 1 and len(lists["random"]) == 3
        for post in (details["posts"][place] for place in lists["typical"] + lists["random"]):
            assert story_of[post["text"] or row["headline"]] == row["story"]
            assert post["time"][:10] == data["slots"][row["place"]]["start"][:10]


def test_random_posts_are_not_the_best_fits(planted, page_of):
    details, posts = data_of(page_of(planted), "details"), planted.posts()
    order = (pl.col("score").rank() - 0.5) / pl.len()
    fit = dict(posts.select("id", order.over("slot", "story")).rows())
    drawn = [fit[details["posts"][at]["id"]] for row in details["rows"] for at in row["random"]]
    assert len(drawn) == 72 and statistics.mean(drawn) == pytest.approx(0.5, abs=0.1)


def test_skipped_records_are_counted_without_their_cells(tmp_path):
    secrets = [{"time": f"Ann's note: {n} 'x'", "text": "flood"} for n in range(30)]
    run = topictide.track([*invented.posts({"flood": [0]}, 90), *secrets], slot="1d", workers=1)
    data = data_of(run.report(tmp_path / "a.html"))
    assert data["account"]["skipped"] == [["unreadable time", 30]] and "Ann" not in str(data)


def test_only_the_fields_asked_for_are_in_the_page(cli, run_file):
    cli("report", run_file)
    assert data_of(Path("news.html"))["fields"] == ["author"]
    cli("report", run_file, "--by", "label", "--by", "source")
    fields = dict(data_of(Path("news.html"), "words")["fields"])
    assert fields == {"label": ["election", "flood", "strike", "comet"], "source": ["posts.jsonl"]}
    assert "give one of author, source, label" in cli("report", run_file, "--by", "desk").error()
    with pytest.raises(topictide.TopictideError, match="the names of fields"):
        topictide.open(run_file).report(by=3)


@pytest.mark.parametrize("label", ["Plain", "<b>&</b>"])
def test_the_notebook_summary(run_file, label):
    with topictide.open(run_file) as run:
        run.rename(1, label)
        html = run._repr_html_()
        assert "600 posts, 4 stories" in html and html.count("<tr>") == 5
        assert {"Plain": "Plain", "<b>&</b>": "&lt;b&gt;&amp;&lt;/b&gt;"}[label] in html
    assert run._repr_html_() is None
