"""Writing the page, and what goes into it."""

import random
from pathlib import Path

import pytest

import topictide
from tests import invented
from tests.results.report.pages import data_of
from topictide.results.report import page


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


def test_a_page_shrinks_to_its_limit_and_keeps_chains_whole(tmp_path, monkeypatch):
    chance = random.Random(0)
    noise = [p | {"author": chance.randbytes(200).hex()} for p in invented.posts()]
    run = topictide.track(noise, slot="1d", workers=1)
    whole = run.report(tmp_path / "whole.html")
    assert data_of(whole)["held"]["rows"] == len(run.timeline())

    monkeypatch.setattr(page, "_LARGEST_DATA", 30_000)
    small = run.report(tmp_path / "small.html")
    data = data_of(small)
    assert small.stat().st_size < whole.stat().st_size - 15_000
    assert 0 < data["held"]["stories"] < data["totals"]["stories"] == 4
    slots = dict(run.chains().select("chain", "slots").iter_rows())
    assert len(data["rows"]) == sum(slots[chain["story"]] for chain in data["stories"])
    assert all(row["examples"] for row in data["rows"])


def test_posts_that_share_an_id_are_told_apart(tmp_path):
    posts = [post | {"id": str(n % 50)} for n, post in enumerate(invented.posts())]
    run = topictide.track(posts, slot="1d", workers=1)
    chain_of = dict(run.posts().select("text", "chain").iter_rows())
    data = data_of(run.report(tmp_path / "a.html"))
    examples = [(row, post) for row in data["rows"] for post in row["examples"]]
    assert len(examples) > 50
    for row, post in examples:
        assert chain_of[post["text"]] == row["story"]
        assert post["time"][:10] == data["slots"][row["place"]]["start"][:10]


@pytest.mark.parametrize("label", ["Plain", "<b>&</b>"])
def test_the_notebook_summary(run_file, label):
    with topictide.open(run_file) as run:
        run.rename(1, label)
        html = run._repr_html_()
        assert "600 posts, 4 stories" in html and html.count("<tr>") == 5
        assert {"Plain": "Plain", "<b>&</b>": "&lt;b&gt;&amp;&lt;/b&gt;"}[label] in html
    assert run._repr_html_() is None
