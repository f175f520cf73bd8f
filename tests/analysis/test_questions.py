"""Who led, the methods paragraph, figures of stories, and the filters and splits of posts."""

import re
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

import polars as pl
import pytest

import topictide
from tests import invented
from tests.stranded import DOCKS, FLOOD, VALLEY
from topictide import TopictideError


def test_a_stray_is_no_start_and_a_short_archive_is_not_late():
    on_the_flood = {
        "first": [10, 10.5, 11, 12],
        "second": [1, 12, 12.5, 13],
        "newcomer": [14, 14.5],
        "stray": [11],
    }
    posts = [
        invented.post(f"flood news {day}", day, f"{author}{day}") | {"author": author}
        for author, days in on_the_flood.items()
        for day in days
    ]
    for author in ("first", "second", "stray"):
        posts.append(invented.post("comet in the sky", 0, author) | {"author": author})
    run = topictide.track(posts, slot="1d", workers=1)
    rows = run.leaders(run.define("Flood", "flood"))
    assert rows["author", "lag", "posts", "starts_later"].rows() == [
        ("first", timedelta(0), 4, False),
        ("second", timedelta(2), 4, False),
        ("newcomer", None, 2, True),
        ("stray", None, 1, False),
    ]
    assert rows["share"].to_list() == [4 / 11, 4 / 11, 2 / 11, 1 / 11]
    assert rows["covered_from", "covered_to"].row(1) == (
        invented.START,
        invented.START + timedelta(13),
    )


@pytest.mark.parametrize("preset", ["ddtm", "snow2014"])
def test_methods_tells_of_lda_where_it_made_the_results(preset):
    posts = invented.posts({"flood": range(2), "comet": range(2)})
    run = topictide.track(posts, preset=preset, slot="1d", topics=3, iterations=5, seed=4)
    assert all(part in run.methods() for part in ("5 sweeps", "seed 4", "3 topics", "Blei, D. M."))


def test_the_shares_of_leaders_are_of_the_period(run):
    posts = run.posts(since="2021-03-04")
    own = posts.filter(story=VALLEY)
    for row in run.leaders(VALLEY, since="2021-03-04").to_dicts():
        count = len(own.filter(author=row["author"]))
        shares = count / len(own), count / len(posts.filter(author=row["author"]))
        assert (row["posts"], row["share"], row["own_share"]) == pytest.approx((count, *shares))


def test_methods_tells_this_run(cli, path, run):
    run.merge(VALLEY, DOCKS)
    text = run.methods()
    for part in (
        *(
            "127 posts",
            "2021-03-01 to 2021-03-05",
            "skipped none",
            "slots of 1 day",
            "“--slot 1d”",
        ),
        *(f"merged #{VALLEY} and #{DOCKS}", "No story's count was validated", "Speer, R."),
        f"topictide {version('topictide')}",
    ):
        assert part in text
    assert "VADER" not in text and str(path.parent) not in text
    assert not any(word in text for word in ("Dirichlet", "Gibbs", "Blei"))
    assert cli("methods", path).out == f"{text}\n"


def test_the_citation_has_this_version():
    citation = (Path(__file__).parents[2] / "CITATION.cff").read_text("utf-8")
    assert f"\nversion: {version('topictide')}\n" in citation


def test_a_post_must_pass_every_filter(cli, path, run):
    filters = {"story": VALLEY, "strand": FLOOD, "since": "2021-03-04", "until": "2021-03-05"}
    filters["search"] = "river"
    expected = run.posts().filter(
        pl.col("time").dt.day() == 4, pl.col("text").str.contains("river"), strand=FLOOD
    )["id"]
    assert run.posts(**filters)["id"].to_list() == expected.to_list() != []
    options = (part for name, value in filters.items() for part in (f"--{name}", value))
    exported = pl.read_csv(cli("export", path, "posts", *options).out.encode())
    assert exported["id"].to_list() == expected.to_list()


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        ({"search": " "}, "is empty"),
        ({"strand": 99}, "has no strand 99"),
        ({"since": "2022", "until": "2021"}, "is not after"),
        ({"since": "soon"}, "since"),
    ],
)
def test_a_bad_filter_names_its_cause(run, filters, cause):
    with pytest.raises(TopictideError, match=cause):
        run.posts(**filters)


def test_by_can_be_repeated(cli, run_file):
    run = topictide.open(run_file)
    posts = run.posts().drop_nulls("story")
    options = ("--level", "story", "--by", "label", "--by", "author")
    rows = pl.read_csv(cli("export", run_file, "timeline", *options).out.encode())
    keys = ["story", "label", "author"]
    expected = posts.group_by(keys).len().sort("len", *keys)
    assert sorted(rows.group_by(keys).agg(pl.sum("posts")).rows()) == sorted(expected.rows())
    story, label, author, count = expected.row(-1)
    page = cli("show", run_file, "--story", story, *options[2:], "--top", 99).out
    assert re.search(rf"{label} / {author} +{count} ", page)


def test_plots_take_stories_and_fields(run):
    lanes = run.plot_timeline(stories=[DOCKS])
    assert [bars.name for bars in lanes.data if bars.name.startswith("#")] == [f"#{DOCKS}"]
    bars = [trace for trace in run.plot_chain(DOCKS, by="author").data if trace.type == "bar"]
    assert len(bars) > 1 and sum(sum(trace.y) for trace in bars) == 12


def test_evaluate_measures_the_largest_stories(planted):
    rows = planted.evaluate(windows=1, stories=2).drop_nulls("story")
    largest = planted.stories().sort("posts", descending=True)["story"].head(2)
    assert set(rows["story"]) == set(largest)
    for story in largest:
        figures = dict(rows.filter(story=story)["figure", "value"].rows())
        authors = planted.posts(story=story)["author"].value_counts(normalize=True)
        assert figures["story_source_share"] == round(authors["proportion"].max(), 4)
        assert figures["story_stability"] > 0.9 and figures["story_coherence"] > 0.3
