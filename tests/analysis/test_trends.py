"""`trends`, on speeches with planted differences."""

import random

import numpy as np
import polars as pl
import pytest

import topictide
from tests.speeches import NAMES, speeches, subject_about
from topictide import TopictideError

KEPT = ["region", "seats", *NAMES]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("speeches") / "a.tide"
    topictide.track(speeches(), path, slot="1y", keep_field=KEPT, complete=True, workers=1).close()
    return path


@pytest.fixture
def run(path):
    return topictide.open(path)


def row_of(run, table, word, **more):
    (row,) = table.filter(subject=subject_about(run, word), **more).to_dicts()
    return row


def test_a_rise_is_found_with_its_slope(run):
    posts, table = run.posts(), run.trends()
    assert table.columns[:8] == [
        "subject",
        "label",
        "contrast",
        "estimate",
        "low",
        "high",
        "p",
        "q",
    ]
    row = row_of(run, table, "flood", contrast="per year")
    assert row["estimate"] == pytest.approx(
        np.polyfit(posts["time"].dt.year(), posts["flood"], 1)[0], abs=0.002
    )
    assert 0 < row["low"] < row["estimate"] < row["high"] and row["p"] <= row["q"] < 0.001


def test_before_and_after_is_a_difference_of_means(run):
    means = (
        run.posts().group_by(pl.col("time").dt.year() >= 2015).agg(pl.mean("flood")).sort("time")
    )
    row = row_of(run, run.trends(before="2015"), "flood", contrast="after vs before 2015")
    assert row["estimate"] == pytest.approx(means["flood"].diff()[1], abs=0.01)


def test_groups_are_compared_with_the_others_or_with_each_other(run):
    north = row_of(
        run, run.trends(by="region", adjust="time"), "strike", contrast="North vs others"
    )
    assert north["low"] > 0.1
    two = run.trends(by="region", where={"region": ["South", "West"]})
    assert set(two["contrast"]) == {"West vs South"} and two["q"].min() > 0.05
    assert set(run.trends(by="seats")["contrast"]) == {"per unit of seats"}
    both = run.trends(by="region", before=2015)
    assert "after vs before 2015: North vs others" in both["contrast"]


def test_adjusting_takes_a_confounder_out():
    # One side speaks mostly in late years, when all speak of the flood.
    chance = random.Random(0)
    given = [
        s | {"side": chance.random() < (0.9 if s["time"] > "2015" else 0.1)} for s in speeches()
    ]
    run = topictide.track(given, slot="1y", keep_field="side", workers=1)
    raw, held = (row_of(run, run.trends(by="side", adjust=a), "flood") for a in (None, "time"))
    assert held["low"] < 0 < min(held["high"], raw["low"])


def test_passages_and_copies_make_no_interval_shorter():
    given = [{name: s[name] for name in ("id", "time", "text")} for s in speeches(9)]
    copied = [s | {"id": f"{s['id']}-{n}"} for s in given for n in range(5)]

    def width(posts, **options):
        run = topictide.track(posts, slot="1y", workers=1, **options)
        row = row_of(run, run.trends(), "strike")
        course = run.timeline(level="subject").filter(subject=row["subject"])
        return row["high"] - row["low"], (course["share_high"] - course["share_low"]).mean()

    whole = width(given)
    assert width(copied) == pytest.approx(whole, rel=0.05)
    assert all(a >= 0.9 * b for a, b in zip(width(given, passages=True), whole, strict=True))


def test_shuffled_groups_seldom_differ():
    chance, given = random.Random(0), speeches()
    for draw in range(40):
        sides = [chance.choice("ab") for _ in range(30)]
        given = [s | {f"side{draw}": sides[s["seats"]]} for s in given]
    names = [f"side{draw}" for draw in range(40)]
    run = topictide.track(given, slot="1y", keep_field=[*names, "seats"], workers=1)
    assert (
        pl.concat(run.trends(by=name) for name in names).select((pl.col("p") < 0.05).mean()).item()
        <= 0.08
    )
    by_post = pl.concat(run.trends(by=name, unit="seats") for name in names[:3])
    assert by_post.equals(pl.concat(run.trends(by=name) for name in names[:3]))


def test_stories_and_authors_can_be_compared(planted):
    table = planted.trends("story", before="2021-03-06")
    strike = planted.posts().filter(label="strike")["story"][0]
    assert table.filter(story=strike)["estimate"].item() == pytest.approx(125 / 350)
    assert planted.trends(by="author")["p"].null_count() == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "party"}, "give one of"),
        ({"by": "region", "adjust": "region"}, "leaves no difference"),
        ({"before": "1990"}, "no posts on one side"),
        ({"by": "region", "where": {"region": "North"}}, "has 1 values"),
        ({"unit": "region", "where": {"region": "North"}}, "two values"),
        ({"level": "strand"}, "subject, story"),
    ],
)
def test_what_cannot_be_tested_is_refused_with_the_cause(run, options, message):
    with pytest.raises(TopictideError, match=message):
        run.trends(**options)


def test_the_command_draws_and_writes_the_rows(cli, path, run):
    page = cli("trends", path, "--by", "region").out
    assert "North vs others" in page and "●" in page and "in 30 clusters" in " ".join(page.split())
    cli("trends", path, "-o", "t.csv")
    assert pl.read_csv("t.csv")["estimate"].to_list() == pytest.approx(
        run.trends()["estimate"].to_list()
    )
    figure = run.plot_trends()
    drawn = sorted(x for trace in figure.data for x in trace.x)
    assert drawn == pytest.approx(sorted(100 * run.trends()["estimate"]))


def test_the_first_screen_leads_with_subjects_only_without_events(cli, path, run, run_file):
    page = cli("show", path).out
    label = row_of(run, run.subjects(), "flood")["label"]
    assert page.split("\n\n")[1].startswith("Subjects")
    assert any(label in line and "ROSE" in line for line in page.splitlines())
    assert "It rose" in cli("show", path, "--subject", label).out
    assert cli("show", run_file).out.split("\n\n")[1].startswith("Top stories")


def test_a_run_of_one_time_is_shown_without_trends(cli):
    given = [s | {"time": "2011-09-25"} for s in speeches(4)]
    topictide.track(
        [*given, given[0] | {"id": "x", "time": "2012-09-25", "author": "z"}],
        "b.tide",
        slot="1y",
        workers=1,
    )
    assert "Subjects" in cli("show", "b.tide").out
    assert "Subjects" in cli("show", "b.tide", "--where", "author=c1").out
    assert "one time" in cli("trends", "b.tide", "--where", "author=c1").error()
