"""A period, a search and a topic's link are right in the report and the app alike."""

import re
from datetime import UTC, datetime

import polars as pl
import pytest

import topictide
from tests import invented
from tests.compare import chain_about

pytestmark = pytest.mark.slow


@pytest.fixture(params=["report", "app"])
def show(request, visit, serve, use):
    def show(run, fragment):
        if request.param == "report":
            return visit(run, fragment)
        return use(serve(run._database.path), fragment)

    return show


def during(run, since, until):
    ends = (datetime(*date, tzinfo=UTC) for date in (since, until))
    return run.posts().filter(pl.col("time").is_between(*ends, "left"))


def figures(reader):
    return dict(zip(reader.texts(".figures dt"), reader.texts(".figures dd"), strict=True))


def test_a_year_of_a_weekly_run_has_the_posts_of_its_dates(show, weekly):
    reader, posts = show(weekly, "overview?open=none"), during(weekly, (2014, 1, 1), (2015, 1, 1))
    assert len(posts) != len(during(weekly, (2013, 12, 30), (2015, 1, 1)))
    reader.click(".choices a", "2014")
    assert reader.texts(".choices [aria-current]")[0] == "2014"
    assert figures(reader)["Posts"] == str(len(posts))
    assert figures(reader)["Stories"] == str(posts["story"].drop_nulls().n_unique())
    sizes = dict(zip(reader.texts("a.label .id"), reader.texts(".lanes .size b"), strict=True))
    assert len(sizes) > 3
    for tag, size in sizes.items():
        id = int(tag[1:]) + 2 * 10**9 * (tag[0] == "S")
        own = posts.filter(pl.col("subject" if tag[0] == "S" else "story") == id)
        assert size.split()[0] == str(len(own)), tag
    table = pl.read_csv(reader.saved(".board", "csv"))
    assert table["All posts"].sum() == len(posts)


def test_every_panel_of_a_story_follows_two_typed_dates(show, weekly):
    flood, posts = chain_about(weekly, "flood"), during(weekly, (2014, 1, 8), (2014, 2, 6))
    own = posts.filter(story=flood)
    reader = show(weekly, f"story/{flood}?term=sandbags")
    reader.click("[name=from]")
    reader.type("8 Jan 2014")
    reader.click("[name=to]")
    reader.type("5 Feb 2014")
    reader.press("Enter")
    assert f"Showing 8 Jan 2014 to 5 Feb 2014, with {len(own)} of its" in reader.text("main")
    assert figures(reader)["Of the period's posts"] == f"{len(own) / len(posts):.0%}"
    having = own["text"].str.contains("sandbags").sum()
    assert reader.text(".terms [role=status]").startswith(f"{having} of the {len(own)} posts")
    counts = (cell.split()[0] for cell in reader.texts(".leaders td:last-child"))
    led = dict(zip(reader.texts(".leaders td:first-child"), map(int, counts), strict=True))
    assert led == dict(own.group_by("author").len().rows())
    drawn = {text.removeprefix("id ") for text in reader.texts(".rest .random .post .id")}
    assert drawn <= set(own["id"])


def test_a_search_quotes_posts_that_match(show, weekly):
    reader = show(weekly, "search?q=sandbag")
    assert reader.texts(".result .quotation mark") == ["sandbags"]
    reader.click(".result .quotation")
    assert "term=sandbag" in reader.address and "slot=" in reader.address


def test_names_are_written_as_in_the_posts_and_a_link_needs_several(show, tmp_path):
    posts = invented.posts({"flood": (0, 1), "comet": (0, 1)})
    for at, post in enumerate(posts):
        is_flood = post["label"] == "flood"
        post["text"] += " in Sierra Leone and the U.S. today" * is_flood
        post["text"] += f" https://example.org/{'same' if is_flood else at}"
    run = topictide.track(posts, tmp_path / "a.tide", slot="1d", workers=1)
    reader = show(run, f"story/{chain_about(run, 'flood')}")
    words = set(reader.texts(".terms .choices a"))
    assert {"Sierra Leone", "U.S."} <= words and not {"sierra", "leone", "u.s"} & words
    assert "Most shared" in reader.text("main")
    assert "Most shared" not in reader.go(f"story/{chain_about(run, 'comet')}")


def test_a_topic_leads_to_its_story_in_its_own_dates(show, weekly):
    reader = show(weekly, "hierarchy/2014-02-03")
    begins = re.search(r"weeks of (\d+ \w+ 2014) to 3 Feb 2014", reader.text("main"))[1]
    reader.click(".owner a", "Floods")
    assert reader.text("h1") == "Floods" and "to=2014-02-09" in reader.address
    assert f"Showing weeks of {begins} to 3 Feb 2014" in reader.text("main")
