import io

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy.stats import binomtest

import topictide
from tests import invented
from tests.compare import chain_about
from topictide.queries import breakdown
from topictide.store import tables

KEYS = ["slot", "chain"]


def assert_wilson(rows, share, total):
    """With up to three hits or misses it may be wider."""
    for row in rows.to_dicts():
        interval = binomtest(row["posts"], row[total]).proportion_ci(method="wilson")
        assert row[share] == pytest.approx(row["posts"] / row[total], abs=1e-12)
        slack = interval.low - row[f"{share}_low"], row[f"{share}_high"] - interval.high
        for more, count in zip(slack, (row["posts"], row[total] - row["posts"]), strict=True):
            assert -1e-12 < more < (0.2 if 0 < count <= 3 else 1e-12)


@pytest.mark.parametrize("by", ["sentiment", "author", "label"])
def test_a_split_is_a_group_by_of_the_posts(moody, by, monkeypatch):
    monkeypatch.setattr(tables, "_BATCH", 70)
    expected = (
        moody.posts()
        .with_columns(total=pl.len().over("slot", by), whole=pl.len().over(KEYS))
        .drop_nulls("chain")
        .group_by(*KEYS, by, "total", "whole")
        .agg(posts=pl.len())
        .sort(*KEYS, by)
    )
    rows = moody.timeline(by=by)
    columns = [*KEYS, by, "posts", "total"]
    assert_frame_equal(rows[columns], expected[columns], check_dtypes=False)
    assert_wilson(rows, "share", "total")
    assert_wilson(rows.with_columns(expected["whole"]), "chain_share", "whole")


def test_fill_adds_zeros_and_changes_nothing_else(planted):
    rows, plain = planted.timeline(fill=True), planted.timeline()
    assert len(rows) == 10 * 4
    assert_frame_equal(rows.filter(pl.col("posts") > 0)[plain.columns], plain.sort(KEYS))
    flood = rows.filter(chain=chain_about(planted, "flood"))
    assert (flood["posts"] == 0).arg_true().to_list() == [3, 4, 5, 6]
    assert flood["partial"].arg_true().to_list() == [9]
    assert_wilson(rows, "share", "total")


def test_no_data_is_not_a_zero(planted, moody):
    assert moody.timeline(fill=True)["slot"].n_unique() == 5
    rows = planted.timeline(by="label", fill=True)
    assert len(rows) == 10 * 4 * 4
    absent = rows.filter(total=0)
    assert len(absent) == 4 * (40 - 24)
    assert all(absent[name].is_null().all() for name in ("share", "share_low", "share_high"))


def test_a_list_counts_under_each_item_and_a_missing_value_is_a_group(moody):
    sums = moody.timeline(by="desks", fill=True).group_by("desks").agg(pl.sum("posts"))
    assert dict(sums.iter_rows()) == {"city": 200, "world": 100, None: 100}


def test_late_posts_are_left_out_and_a_field_may_be_named_like_a_column():
    posts = [post | {"total": 7} for post in invented.posts({"flood": [0, 1], "comet": [0, 1]})]
    run = topictide.track(posts, slot="1d", keep_field="total", workers=1)
    run.add([invented.post("flood river", 0.5, "late") | {"total": 7}])
    assert set(run.timeline(by="total").select("kept_total", "total").rows()) == {(7, 50)}


def test_a_run_without_chains_gives_no_rows():
    run = topictide.track([invented.post("the", 0, "a")], workers=1)
    assert run.timeline(fill=True).is_empty() and run.timeline(by="author", fill=True).is_empty()


def test_export(cli, run_file, planted, monkeypatch):
    out = cli("export", run_file, "timeline", "--by", "author", "--fill").out
    expected = planted.timeline(by="author", fill=True).drop("slot")
    assert_frame_equal(pl.read_csv(io.StringIO(out)).drop("slot"), expected)

    assert "author, source, label" in cli("export", run_file, "timeline", "--by", "x").error()
    assert "--sentiment" in cli("export", run_file, "timeline", "--by", "sentiment").error()
    assert "--rank" in cli("export", run_file, "timeline", "--by=label", "--rank=burst").error()
    assert "timeline" in cli("export", run_file, "posts", "--fill").error(status=2)
    monkeypatch.setattr(breakdown, "_MOST_ROWS", 100)
    assert "100 rows" in cli("export", run_file, "timeline", "--by=author", "--fill").error()
