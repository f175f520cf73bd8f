"""A story or strand has the same posts, dates and name in every table, command, figure and page."""

import json
import sqlite3
from contextlib import closing

import polars as pl
import pytest

import topictide
from tests import invented, stranded
from tests.compare import chain_about
from tests.web.report.pages import data_of
from topictide import TopictideError

NAME = "Skies and docks"


@pytest.fixture
def merged(run_file):
    """A run in which the strike, which has the name, proved to be part of the comet's story."""
    run = topictide.open(run_file)
    comet, strike = chain_about(run, "comet"), chain_about(run, "strike")
    run.rename(strike, NAME)
    with closing(sqlite3.connect(run_file)) as connection, connection:
        merge = "INSERT INTO merges SELECT max(slot), ?, ? FROM slots WHERE NOT partial"
        connection.execute(merge, (strike, comet))
    return run, comet, strike


def test_the_tables_agree(merged):
    run, comet, strike = merged
    posts = run.posts().drop_nulls("story")
    assert set(posts.filter(story=comet)["chain"]) == {comet, strike}
    counts = {"posts": pl.len(), "texts": pl.n_unique("text"), "authors": pl.n_unique("author")}
    by_slot = posts.group_by("slot", "story").agg(**counts).sort("slot", "story")
    timeline = run.timeline(level="story").sort("slot", "story")
    assert timeline.select(by_slot.columns).rows() == by_slot.rows()
    assert timeline.filter(story=comet)["event"].to_list() == ["born", *["continuing"] * 6]
    for story in run.stories().to_dicts():
        own, course = posts.filter(story=story["story"]), by_slot.filter(story=story["story"])
        assert (story["posts"], story["authors"]) == (len(own), own["author"].n_unique())
        assert (story["first_slot"], story["last_slot"]) == (own["slot"].min(), own["slot"].max())
        assert story["peak_posts"] == course["posts"].max()
        assert story["peak_slot"] == course.filter(posts=story["peak_posts"])["slot"].min()
        assert story["chains"] == sorted(set(own["chain"]))
    by_author = run.timeline(level="story", by="author").group_by("story").agg(pl.sum("posts"))
    assert sorted(by_author.rows()) == run.stories().select("story", "posts").rows()


def test_every_view_agrees_with_the_table(cli, run_file, merged):
    run, comet, strike = merged
    story = run.stories().row(by_predicate=pl.col("story") == comet, named=True)
    posts, peak = story["posts"], story["peak_slot"].date().isoformat()
    assert (story["label"], peak) == (NAME, "2021-03-06")
    assert posts > run.chains().filter(chain=strike)["posts"].item()

    front = cli("show", run_file).out
    assert f"{len(run.stories())} stories" in front
    assert any(
        f"{NAME} #{comet}" in line and f"{posts} posts" in line for line in front.split("\n")
    )
    for way in ("--story", comet), ("--story", NAME), ("--chain", strike), ("--search", "dockers"):
        page = cli("show", run_file, *way).out
        assert f"#{comet} {NAME}" in page and f"{posts} posts" in page and f"peak {peak}" in page
    assert f"{NAME} #{comet}" in cli("show", run_file, "--slot", peak).out

    assert f"#{comet} {NAME}: {posts} posts" in cli("summarize", run_file, "--story", NAME).out
    assert run.summarize(chain=strike)["posts"].sum() == posts
    briefing = cli("summarize", run_file, "--slot", peak).out
    assert f"#{comet} {NAME}: {story['peak_posts']} posts" in briefing

    figure = run.plot_chain(strike)
    assert (figure.layout.title.text, sum(figure.data[0].y)) == (f"{NAME} #{comet}", posts)
    lanes = run.plot_timeline()
    assert f"{NAME} #{comet}" in [note.text for note in lanes.layout.annotations]
    assert [sum(bars.y) for bars in lanes.data if bars.name == f"#{comet}"] == [posts]

    data = data_of(run.report())
    (shown,) = [one for one in data["stories"] if one["story"] == comet]
    assert (shown["label"], shown["posts"]) == (NAME, posts)
    rows = [row for row in data["rows"] if row["story"] == comet]
    assert data["slots"][max(rows, key=lambda row: row["posts"])["place"]]["start"].startswith(peak)
    assert sum(row["posts"] for row in rows) == posts
    assert data["totals"]["stories"] == len(run.stories())
    assert NAME in run._repr_html_()


def test_watch_names_a_story_as_the_table_does(cli, run_file, merged, tmp_path, monkeypatch):
    run, comet, _ = merged
    later = invented.write(tmp_path / "later.jsonl", invented.posts({"comet": [10, 11]}, seed=1))
    with later.open() as stdin:
        monkeypatch.setattr("sys.stdin", stdin)
        events = list(map(json.loads, cli("watch", "-", "-o", run_file, "--json").out.splitlines()))
    labels = dict(run.stories().select("story", "label").rows())
    named = [(event["story"], event["label"]) for event in events if "story" in event]
    assert (comet, NAME) in named and all(labels[story] == label for story, label in named)


def test_a_label_must_name_one_story(merged):
    run, *_ = merged
    with pytest.raises(TopictideError, match="has no story 'Skies'"):
        run.plot_chain("Skies")
    run.rename(chain_about(run, "flood"), NAME)
    with pytest.raises(TopictideError, match="2 stories are called"):
        run.plot_chain(NAME)


def test_a_kept_field_keeps_its_name():
    posts = [post | {"story": post["label"]} for post in invented.posts({"flood": [0, 1]})]
    run = topictide.track(posts, slot="1d", keep_field="story", workers=1)
    assert set(run.posts()["story"]) == {"flood"}
    assert set(run.posts()["topictide_story"].drop_nulls()) == set(run.stories()["story"])
    assert run.timeline(level="story", by="story").columns[1:3] == ["topictide_story", "story"]


def test_a_kept_field_called_strand_keeps_its_name():
    posts = [post | {"strand": post["label"]} for post in invented.posts({"flood": [0, 1]})]
    run = topictide.track(posts, slot="1d", keep_field="strand", workers=1)
    assert set(run.posts()["strand"]) == {"flood"}
    assert set(run.posts()["topictide_strand"].drop_nulls()) == set(run.strands()["strand"])
    assert run.timeline(level="strand", by="strand").columns[1:3] == ["topictide_strand", "strand"]


@pytest.fixture(params=["as planned", "as tracked"])
def with_strands(request):
    if request.param == "as planned":
        return topictide.open(request.getfixturevalue("strands_file"))
    return request.getfixturevalue("merged")[0]


def test_the_tables_of_strands_agree(with_strands):
    run = with_strands
    posts = run.posts().drop_nulls("strand")
    counts = {"posts": pl.len(), "texts": pl.n_unique("text"), "authors": pl.n_unique("author")}
    by_slot = posts.group_by("slot", "strand", "chain", "story").agg(**counts)
    timeline = run.timeline(level="strand")
    assert sorted(timeline.select(by_slot.columns).rows()) == sorted(by_slot.rows())
    assert len(timeline.join(posts.rename({"id": "example_id"}), on=["example_id", "strand"])) == (
        len(timeline)
    )
    assert set(run.strands()["strand"]) == set(posts["strand"]) != set()
    for strand in run.strands().to_dicts():
        own, course = posts.filter(strand=strand["strand"]), by_slot.filter(strand=strand["strand"])
        assert (strand["posts"], strand["story"]) == (len(own), own["story"][-1])
        assert (strand["first_slot"], strand["last_slot"]) == (own["slot"][0], own["slot"][-1])
        assert strand["peak_slot"] == course.filter(posts=course["posts"].max())["slot"].min()
    by_author = run.timeline(level="strand", by="author").group_by("strand").agg(pl.sum("posts"))
    assert sorted(by_author.rows()) == run.strands().select("strand", "posts").rows()


def test_every_view_of_a_strand_agrees_with_the_table(cli, strands_file):
    run = topictide.open(strands_file)
    for strand in run.strands().to_dicts():
        page = cli("show", strands_file, "--strand", strand["strand"]).out
        assert f"Strand {strand['strand']}: {strand['label']}\n" in page
        assert f"\n{strand['posts']} posts" in page and f"peak {strand['peak_slot'].date()}" in page

    labels = dict(run.strands()["strand", "label"].rows())
    posts = run.posts().drop_nulls("strand")
    for (story,), own in posts.group_by("story"):
        listed = stranded.listed(cli("show", strands_file, "--story", story).out)
        assert set(listed) == {(labels[id], id, n) for id, n in own["strand"].value_counts().rows()}
    for (slot,), own in posts.filter(story=stranded.VALLEY).group_by("slot"):
        listed = stranded.listed(cli("show", strands_file, "--slot", slot.date()).out)
        assert set(listed) == {(labels[id], id, n) for id, n in own["strand"].value_counts().rows()}
