import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import chain_about
from topictide import TopictideError

NEW = invented.posts({name: [0] for name in invented.WORDS}, per_day=10, seed=5)
FOREIGN = ["my cat sleeps on the sofa all morning", "", "🙂", "the and of", "people like pizza"]
TEXTS = [post["text"] for post in NEW] + FOREIGN


def test_new_texts_get_their_story_and_foreign_ones_none(planted):
    rows = planted.predict(TEXTS)
    assert rows.columns == ["story", "label", "chain", "strand", "score", "subject"]
    stories = {name: chain_about(planted, name) for name in invented.WORDS}
    expected = [stories[post["label"]] for post in NEW]
    assert rows["story"].to_list() == expected + [None] * len(FOREIGN)
    assert rows["score"].drop_nulls().is_between(0, 1).all()
    labelled = rows.drop_nulls("story")["story", "label"].rows()
    assert set(labelled) <= set(planted.stories()["story", "label"].rows())


def test_a_copy_of_a_recent_post_gets_its_groups(planted):
    posts = planted.posts(since="2021-03-09").drop_nulls("chain")
    found = planted.predict("RT @someone: " + posts["text"])
    assert_frame_equal(found["story", "chain", "strand"], posts["story", "chain", "strand"])


def test_answers_are_the_same_singly_and_after_reopening_and_nothing_is_written(planted, run_file):
    texts = [*TEXTS[::4], *planted.posts()["text"].tail(3)]
    batch, before = planted.predict(texts), run_file.read_bytes()
    run_file.chmod(0o444)
    with topictide.open(run_file) as run:
        assert_frame_equal(pl.concat(map(run.predict, texts)), batch, check_exact=True)
    assert run_file.read_bytes() == before


def test_predictions_follow_edits_and_appends(run_file):
    run = topictide.open(run_file)
    texts = ["comet telescope orbit tail", "volcano lava ash crater"]
    assert run.predict(texts)["story"].to_list() == [chain_about(run, "comet"), None]
    run.rename(chain_about(run, "comet"), "Sky")
    assert run.predict(texts)["label"].to_list() == ["Sky", None]
    flood = run.merge(chain_about(run, "flood"), chain_about(run, "comet"))
    assert run.predict(texts)["story"].to_list() == [flood, None]
    words = ["erupts", "smokes", "glows", "rumbles", "spits", "roars", "cools", "shakes"]
    run.add([invented.post(f"{texts[1]} {word}", 10.5, word) for word in words], workers=1)
    assert run.predict(texts)["story"].to_list() == [flood, chain_about(run, "volcano")]


def test_a_file_needs_no_time_and_every_record_gets_a_row(cli, planted, run_file, tmp_path):
    (tmp_path / "new.csv").write_text("id,text\na,flood river levee rain\nb,\nc,=my cat\n")
    rows = pl.read_csv(cli("predict", run_file, "new.csv").out.encode())
    assert rows["story"].to_list() == [chain_about(planted, "flood"), None, None]
    assert (rows["id"][0], rows["text"][2]) == ("a", "'=my cat")
    assert "is an input" in cli("predict", run_file, "new.csv", "-o", "new.csv").error()
    assert "absent.csv" in cli("predict", run_file, "absent.csv").error()


def test_no_texts_give_no_rows_and_numbers_are_refused(planted):
    assert planted.predict([]).shape == (0, 6)
    with pytest.raises(TopictideError, match="give texts"):
        planted.predict([1, 2])


def test_telling_words_among_many_foreign_ones_are_not_enough():
    posts = invented.posts({"comet": range(3), "flood": range(3)}, per_day=500)
    run = topictide.track(posts, slot="1d", iterations=1, workers=1)
    foreign = "so happy with my birthday party, love my friends: music, dance, comet, telescope"
    assert run.predict([foreign, "comet telescope"])["story"].is_null().to_list() == [True, False]
