"""Small streams in which a name, a footer or copies once decided the stories."""

from pathlib import Path

import polars as pl
import pytest

import topictide
from benchmarks.quality import scoring
from tests.compare import assert_one_count
from tests.speeches import subject_about
from topictide.records import UNLED_STORIES

CASES = Path(__file__).parents[3] / "shared/cases"
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CASES.is_dir(), reason="no cases")]


@pytest.mark.parametrize(
    "name",
    ["query-name", "one-subject", "outlet-suffix", "signatures", "two-wordings", "cut-retweets"],
)
def test_the_chains_or_the_strands_match_the_labels(name):
    with topictide.track(CASES / f"{name}.csv", keep_field="label", workers=1) as run:
        posts = run.posts()
    truth = posts.select("id", "label", chatter=False, block=pl.lit(None, pl.String))
    assert max(scoring.score(truth, posts, level)["f1"] for level in ("chain", "strand")) > 0.9


@pytest.mark.parametrize(
    ("name", "most"), [("like-events", 5), ("consent-page", 4), ("person-search", 6)]
)
def test_no_story_holds_two_matters_and_all_posts_have_one(name, most):
    with topictide.track(CASES / f"stories/{name}.csv", keep_field="label", workers=1) as run:
        pairs = run.posts()["story", "label"].unique()
    assert len(pairs) == pairs["story"].drop_nulls().n_unique() <= most


def test_a_story_without_a_chain_of_its_own_can_be_edited_and_keeps_its_id():
    with topictide.track(CASES / "stories/person-search.csv", workers=1) as run:
        first, second = run.stories().filter(pl.col("story") > UNLED_STORIES)["story"][:2]
        run.rename(first, "Mine")
        run.hide(second)
        before = run.stories()
        run.refresh()
        assert run.stories().equals(before)
        assert before.filter(story=first)["label"].item() == "Mine"
        assert before.filter("hidden")["story"].item() == second
        assert_one_count(run)


def test_the_items_of_bulletins_are_subjects():
    with topictide.track(CASES / "stories/bulletin-lists.csv", workers=1) as run:
        for word in "ferry", "teachers", "wildfire":
            having = run.posts().filter(pl.col("text").str.contains(f"(?i){word}"))["id"]
            own = run.post_subjects().filter(subject=subject_about(run, word))["id"]
            assert 2 * own.is_in(having.to_list()).sum() / (len(own) + len(having)) > 0.9
