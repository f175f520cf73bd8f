import polars as pl
import pytest

import topictide
from tests import invented
from topictide.queries import snow
from topictide.store.database import Database


def lines(cli, *args):
    return [line.split("\t") for line in cli("export", *args).out.splitlines()]


def test_the_five_fields_of_each_story(cli, run_file, planted):
    assert lines(cli, run_file, "snow") == [
        [
            f"{row['slot']:%d-%m-%Y %H:%M}",
            row["headline"],
            ", ".join(row["keywords"]),
            ", ".join(row["typical_ids"]),
            "",
        ]
        for row in planted.timeline().to_dicts()
    ]


def test_only_the_top_stories_of_each_slot(cli, run_file, monkeypatch):
    monkeypatch.setattr(snow, "TOP_STORIES", 1)
    top = lines(cli, run_file, "snow", "--rank", "burst")
    assert [time for time, *_ in top] == [f"{day:02}-03-2021 00:00" for day in range(1, 11)]
    assert "comet" in top[3][2]


def test_the_preset_submits_the_papers_topics(cli):
    posts = invented.posts({"flood": [0], "comet": [0, 1], "strike": [1]})
    run = topictide.track(posts, "r.tide", preset="snow2014", slot="1d", topics=14, partitions=1)
    topics, written = run.topics().filter(pl.col("rank") <= 10), lines(cli, "r.tide", "snow")
    assert [(time, tags) for time, _, tags, _, _ in written] == [
        (f"{slot:%d-%m-%Y %H:%M}", ", ".join(keywords))
        for slot, keywords in topics["slot", "keywords"].rows()
    ]
    for topic, (_, headline, _, ids, _) in zip(topics.to_dicts(), written, strict=True):
        cited = run.posts().filter(pl.col("id").is_in(ids.split(", ")))
        assert headline in cited["text"]
        if len(own := run.posts().filter(slot=topic["slot"], topic=topic["topic"])):
            assert set(cited["id"]) <= set(own["id"])
        else:
            assert topic["keywords"][0] in headline


@pytest.mark.parametrize("preset", ["none", "snow2014"])
def test_previews_fill_in_and_no_field_breaks_a_line(cli, preset):
    post = "Levee gives way in the valley https://news.test/a"
    posts = [invented.post(post, 0, f"a\t{number}\n") for number in range(12)]
    topictide.track(posts, "r.tide", preset=preset, topics=1, iterations=2, workers=1)
    with Database("r.tide").writing() as session:
        session.previews.write("https://news.test/a", "Levee fails", "https://news.test/i", None)
    ((_, headline, _, ids, image),) = lines(cli, "r.tide", "snow")
    assert headline == ("Levee fails" if preset == "snow2014" else "Levee gives way in the valley")
    assert (ids, image) == ("a 0", "https://news.test/i")
