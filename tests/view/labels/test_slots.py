import polars as pl

import topictide
from tests import invented
from topictide.queries import labels
from topictide.text.word_cache import WordCache


def test_slots_that_are_labelled_together_have_the_labels_of_each_alone():
    posts = invented.posts({"flood": range(3), "comet": range(1, 3)})
    for number, post in enumerate(posts[::2]):
        post["text"] += ", Harbour Bridge closed" if number < len(posts) // 8 else ""
    run = topictide.track(posts, slot="1d", workers=1)
    with run._view() as stories:
        listed = dict(stories.counts().group_by("place").agg("story").rows())
        together = labels.in_slots(stories, listed)
        assert together == {at: stories.labels(ids, (at, at)) for at, ids in listed.items()}
        assert any(own != stories.labels([*own]) for own in together.values())
        assert labels.in_slots(stories, {}) == {}


def test_a_word_is_worked_out_once():
    asked = []
    lengths = WordCache(lambda words: asked.extend(words) or words.str.len_chars())
    assert lengths.of(pl.Series(["a", "bb", None, "a"])) == {"a": 1, "bb": 2}
    assert lengths.of(pl.Series(["bb", "ccc"])) == {"bb": 2, "ccc": 3}
    assert sorted(asked) == ["a", "bb", "ccc"]
