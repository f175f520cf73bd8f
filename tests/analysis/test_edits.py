import logging

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented, stranded
from tests.compare import chain_about
from tests.stranded import DOCKS, ELECTION, FLOOD, STRIKE, VALLEY
from topictide.store.database import Database

TRAP = "=1+1'); DROP TABLE posts; -- <b>[red]"


def sizes(run):
    return dict(run.stories()["story", "posts"].rows())


def ids(run, **filters):
    return run.posts(**filters)["id"].to_list()


def test_a_merge_keeps_the_first_id_and_leaves_the_chains(run):
    chains = run.chains()
    assert sizes(run) == {VALLEY: 112, DOCKS: 12}
    assert run.merge(DOCKS, VALLEY) == DOCKS
    assert run.stories()["story", "chains", "posts"].rows() == [(DOCKS, [DOCKS, VALLEY], 124)]
    assert ids(run, story=VALLEY) == ids(run, story=DOCKS)
    assert_frame_equal(run.chains(), chains)


def test_a_split_story_has_its_own_words(cli, path, run):
    made = run.split(FLOOD)
    assert f"Split off strand {FLOOD} as #{made}" in cli("show", path, "--story", VALLEY).out
    assert sizes(run) == {VALLEY: 52, DOCKS: 12, made: 60}
    words = dict(run.stories()["story", "keywords"].rows())
    assert "flood" in words[made] and "flood" not in words[VALLEY]
    assert run.strands().filter(strand=FLOOD)["story"].item() == made
    assert run.timeline(level="story").filter(story=made)["event"].to_list() == [
        *("born", "back", "continuing")
    ]


def test_a_hidden_story_stays_in_tables_only(cli, path, run):
    run.hide(DOCKS)
    assert run.stories()["story", "hidden"].rows() == [(VALLEY, False), (DOCKS, True)]
    assert f"#{DOCKS} " not in cli("show", path).out
    assert DOCKS not in run.search("strike")["story"]
    assert "hidden" in cli("show", path, "--story", DOCKS).out


def test_an_excluded_post_keeps_its_chain_and_speaks_for_no_story(run):
    example = run.timeline(level="story").filter(story=DOCKS)["example_id"][0]
    run.exclude(example)
    assert run.posts().filter(id=example)["chain", "story"].rows() == [(DOCKS, None)]
    assert sizes(run)[DOCKS] == 11
    assert example not in run.timeline(level="story")["typical_ids"].explode()


def test_undo_takes_back_any_edit_and_numbers_are_not_used_again(run):
    first = run.split(FLOOD)
    run.hide(DOCKS)
    run.undo(1)
    assert run.edits()["edit", "action", "stories"].rows() == [(2, "hide", [DOCKS])]
    assert run.split(ELECTION) != first
    run.undo()
    assert run.edits()["edit"].to_list() == [2]


def test_edits_apply_to_later_posts(tmp_path):
    posts = stranded.posts()
    cut = next(place for place, post in enumerate(posts) if post["time"] >= "2021-03-05") + 1
    runs = []
    with stranded.as_planned():
        for first, later in (posts[:cut], posts[cut:]), (posts, []):
            runs.append(run := topictide.track(first, slot="1d", workers=1))
            run.split(FLOOD)
            run.merge(VALLEY, DOCKS)
            run.define("Sky", "comet OR telescope")
            if later:
                run.add(later, workers=1)
    # Subjects are those of the last refresh.
    assert_frame_equal(*(run.stories().drop("subject") for run in runs))


def test_an_edit_needs_no_lock_that_a_writer_holds(cli, path, run):
    with Database(path).locked():
        assert cli("edit", path, "merge", VALLEY, DOCKS).status == 0
    assert sizes(run) == {VALLEY: 124}


def test_rebuild_carries_edits_and_lists_the_rest(run_file, caplog):
    run = topictide.open(run_file)
    flood, comet, strike = (chain_about(run, word) for word in ("flood", "comet", "strike"))
    early, late = ids(run, story=flood)[0], ids(run, story=comet)[0]
    run.merge(flood, comet)
    run.hide(strike)
    run.exclude(late)
    run.define("Votes", "ballot")
    run.exclude(early)
    with caplog.at_level(logging.WARNING, "topictide"):
        new = run.rebuild(since="2021-03-02", workers=1)
    assert f"edit 5 (exclude post {early})" in caplog.text
    assert new.edits()["action"].to_list() == ["merge", "hide", "exclude", "define"]
    assert ids(new, story=chain_about(new, "flood")) == ids(new, story=chain_about(new, "comet"))
    assert new.stories().filter("hidden")["story"].to_list() == [chain_about(new, "strike")]
    assert new.posts().filter(id=late)["story"].item() is None
    assert ids(new, story="Votes") == ids(new, search="ballot") != []


def test_a_query_holds_exactly_its_matches_and_takes_no_post(cli, path, run):
    before = run.posts()
    made = run.define("Water", "river OR dam -mud")
    words = pl.col("text").str.split(" ")
    has = {word: words.list.contains(word) for word in ("river", "dam", "mud")}
    expected = before.filter(has["river"] | has["dam"], ~has["mud"])["id"].to_list()
    assert ids(run, story="Water") == expected
    assert_frame_equal(run.posts(), before)
    assert run.stories().filter(story=made)["label", "kind", "posts"].rows() == [
        ("Water", "defined", len(expected))
    ]
    assert "flood" in run.edits()["suggested"][0]
    assert run.summarize(chain="Water")["posts"].sum() == len(expected)
    assert f"{len(expected)} posts" in cli("show", path, "--story", "Water").out


def test_examples_find_their_like_now_and_later(run_file):
    run = topictide.open(run_file)
    comets = run.posts().filter(label="comet")["id"]
    run.define("Sky", like=comets[::15])
    run.add([post | {"id": f"new{post['id']}"} for post in invented.posts({"comet": [11]}, seed=3)])
    found = set(ids(run, story="Sky"))
    new = {id for id in found if id.startswith("new")}
    assert found - new <= set(comets) and len(found - new) >= 70 and len(new) >= 20


def test_a_definition_can_wait_for_its_posts(cli, path, run):
    assert "no posts yet" in cli("edit", path, "define", "Ash", "--query", "volcano").out
    assert "no posts yet" in cli("show", path, "--story", "Ash").error()
    run.add([invented.post("volcano ash cloud", 4.99999, "-1 -1 ash")], workers=1)
    assert ids(run, story="Ash") == ["-1 -1 ash"]


def test_a_label_and_a_query_stay_text(cli, path, run):
    run.define(TRAP, 'flood OR "\'); DROP TABLE posts; --" OR "NEAR(a:b)"')
    assert ids(run, story=TRAP) == ids(run, search="flood")
    assert TRAP in cli("show", path, "--story", TRAP).out
    for table in ("stories", "edits"):
        assert f",'{TRAP}," in cli("export", path, table).out
    assert "-- <b>" not in run.report().read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("merge", VALLEY, 99), "has no story 99"),
        (("merge", VALLEY, "Twin"), "2 stories are called 'Twin'"),
        (("merge", VALLEY, VALLEY), "with itself"),
        (("merge", VALLEY), "two or more"),
        (("merge", VALLEY, "Sky"), "is a defined one"),
        (("split", STRIKE, 99), "has no strand 99"),
        (("hide", "nothing"), "has no story 'nothing'"),
        (("exclude", "p0"), "has no post 'p0'"),
        (("define", "New", "--query", " "), "is empty"),
        (("define", "New", "--query", "-flood"), "is empty"),
        (("define", "New"), "give --query, --like or both"),
        (("define", "New", "--like", "p0"), "has no post 'p0'"),
        (("define", "", "--query", "flood"), "needs a label"),
        (("define", "Sky", "--query", "flood"), "is called 'Sky' already"),
        (("undo", 7), "has no edit 7"),
    ],
)
def test_a_bad_edit_names_its_cause_and_changes_nothing(cli, path, run, arguments, cause):
    run.define("Sky", "comet")
    run.rename(VALLEY, "Twin")
    run.rename(DOCKS, "Twin")
    before = path.read_bytes()
    assert cause in cli("edit", path, *arguments).error()
    assert path.read_bytes() == before
