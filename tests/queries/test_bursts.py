import polars as pl
import pytest

import topictide
from topictide.queries.bursts import by_burst


def bursts(posts, merges=()):
    rows = pl.DataFrame(posts, ["slot", "chain", "posts"], orient="row").with_columns(rank=0)
    slots = rows.group_by("slot").agg(pl.sum("posts")).sort("slot")
    merges = pl.DataFrame(
        merges, dict.fromkeys(["slot", "chain", "merged_into"], int), orient="row"
    )
    return by_burst(rows, slots, "chain", merges).filter(slot=slots["slot"].max())


def test_a_small_new_story_beats_a_large_steady_one():
    last = bursts([(0, 1, 90), (0, 2, 10), (7, 1, 180), (7, 2, 15), (7, 3, 5)])
    assert last.select("chain", "rank").rows() == [(3, 1), (1, 2), (2, 3)]
    assert last["burst"].to_list() == pytest.approx([5, 0, -5 / 21**0.5])


def test_a_merge_is_no_burst():
    posts = [(0, 1, 20), (0, 2, 30), (0, 3, 50), (1, 1, 50), (1, 3, 50), (2, 1, 50), (2, 3, 50)]
    assert bursts(posts, [(1, 2, 1)])["burst"].to_list() == [0, 0]
    assert bursts(posts)["burst"].max() > 2


def test_a_story_that_begins_leads_its_slot(planted, run_file, cli):
    first = planted.timeline(rank="burst").filter(pl.col("slot").dt.day() == 4, rank=1)
    assert (first["event"].item(), "comet" in first["keywords"].item()) == ("born", True)
    page = cli("show", run_file, "--slot", "2021-03-04", "--rank", "burst").out
    assert page.index("comet") < page.index("election")
    assert "Top stories by burst" in cli("show", run_file, "--rank", "burst").out


def test_an_unknown_ranking(planted, run_file, cli):
    assert "--rank" in cli("show", run_file, "--rank", "size").error(2)
    with pytest.raises(topictide.TopictideError, match="share, burst"):
        planted.timeline(rank="size")
