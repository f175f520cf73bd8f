import numpy as np
import polars as pl

import topictide
from tests import invented, stranded
from topictide.pipeline.describe.window import holders, window_chains


def test_a_chain_needs_half_of_a_groups_posts():
    votes = {0: [5, 5, 7], 1: [5, 7, -1], 2: [9, 7, 7, 9], 3: [-1], 5: [7, -1], -1: [5, 5]}
    groups = np.repeat(list(votes), [*map(len, votes.values())])
    chains = np.concatenate(list(votes.values()))
    assert holders(groups, 7, chains) == [5, None, 7, None, None, 7, None]


def test_earlier_posts_count_for_the_chain_that_theirs_merged_into():
    earlier = np.array([9, 4, 6, -1]), {9: 4}
    assert window_chains(earlier, np.array([2]), {4: 2}).tolist() == [2, 2, 6, -1, 2]


def test_a_topic_is_not_decided_by_its_few_posts_in_the_last_slot():
    def filed(days, per_day, chain):
        posts = invented.posts(days, per_day)
        return [post | {"id": f"{chain} -1 {post['id']}"} for post in posts]

    posts = filed({"strike": [0]}, 40, stranded.DOCKS)
    posts += filed({"flood": [1]}, 40, stranded.VALLEY) + filed({"strike": [1]}, 2, stranded.VALLEY)
    with stranded.as_planned():
        run = topictide.track(posts, slot="1d", topics=2, workers=1)
    latest = pl.col("slot") == pl.max("slot")
    leaves = run.hierarchy(run.slots()["slot"][-1]).leaves
    for table in run.topics(), run.themes(), leaves:
        pointed = table.filter(latest).select(pl.col("keywords").list.contains("strike"), "chain")
        assert set(pointed.rows()) == {(True, stranded.DOCKS), (False, stranded.VALLEY)}


def test_a_topic_of_the_ddtm_keeps_its_own_chain_in_any_window():
    run = topictide.track(invented.posts(), slot="1d", preset="ddtm", topics=3, window=3, workers=1)
    posts = run.posts().drop_nulls("topic").join(run.topics(), on=["slot", "topic"])
    assert posts["chain"].to_list() == posts["chain_right"].to_list()
    assert posts["chain"].n_unique() > 2
