"""Small streams in which a name, a footer or copies once decided the stories."""

from pathlib import Path

import polars as pl
import pytest

import topictide
from benchmarks.quality import scoring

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
