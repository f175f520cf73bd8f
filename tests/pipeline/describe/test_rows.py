import polars as pl

import topictide
from tests import invented
from topictide.view import naming


def test_typical_posts_belong_to_their_story_and_slot(planted):
    timeline = planted.timeline()
    assert timeline["typical_ids"].list.first().to_list() == timeline["example_id"].to_list()
    typical = timeline.select("slot", "chain", id="typical_ids").explode("id")
    assert len(typical.join(planted.posts(), on=typical.columns)) == len(typical) > len(timeline)


def test_links_and_images_come_from_the_posts():
    posts = invented.posts({"flood": [0], "comet": [0]})
    for post in [post for post in posts if post["label"] == "flood"][:5]:
        post |= {
            "text": post["text"] + " https://news.test/a",
            "images": ["https://news.test/a.png"],
        }
    timeline = topictide.track(posts, slot="1d", workers=1).timeline()
    rows = timeline.select(pl.col("keywords").list.contains("flood"), "link", "image").rows()
    assert set(rows) == {
        (True, "https://news.test/a", "https://news.test/a.png"),
        (False, None, None),
    }


def test_a_chain_is_headed_by_a_busy_slot_that_is_on_its_subject():
    lines = ["Bakery reopens", "Rivers flooding the valley", "River flood in the valley", "…"]
    busiest = pl.DataFrame({"chain": [1, 1, 1, 2], "posts": [50, 40, 3, 1], "headline": lines})
    keywords = pl.DataFrame(
        {"chain": [1, 2], "keywords": [["flood", "river", "valley"], ["comet"]]}
    )
    assert dict(naming.headlines("chain", busiest.with_row_index("slot"), keywords).rows()) == {
        1: lines[1],
        2: lines[3],
    }
