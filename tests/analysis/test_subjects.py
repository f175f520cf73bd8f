"""Subjects, from a run's creation to its edits."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import assert_one_count, assert_same_results
from tests.speeches import NAMES, speeches, subject_about
from topictide import TopictideError


def follow(posts=None, **options):
    return topictide.track(
        posts or invented.posts(), slot="1d", keep_field="label", workers=1, **options
    )


@pytest.fixture
def run(run_file):
    with topictide.open(run_file) as opened:
        yield opened


def test_each_planted_matter_is_a_subject_with_its_story_under_it(planted):
    posts, subjects = planted.posts(), planted.subjects()
    assert len(subjects) == len(posts["label", "subject"].unique()) == 4
    assert sorted(planted.stories()["story", "subject"].rows()) == sorted(
        posts["story", "subject"].unique().rows()
    )
    for name in NAMES:
        (row,) = subjects.filter(subject=subject_about(planted, name)).to_dicts()
        assert name in row["label"].lower()
        assert set(posts.filter(pl.col("id").is_in(row["typical_ids"]))["label"]) == {name}
        for way in row["label"], row["subject"], row["subject"] % 1000, f"S{row['subject'] % 1000}":
            assert planted.posts(subject=way).equals(posts.filter(label=name))
    assert not set(subjects["label"]) & set(planted.stories()["label"])


def test_long_documents_have_their_planted_shares_with_no_option():
    given = speeches(12)
    run = topictide.track(given, slot="1y", workers=1)
    shares, truth = run.post_subjects(), pl.DataFrame(given)
    for name in NAMES:
        own = truth.join(shares.filter(subject=subject_about(run, name)), on="id", how="left")
        assert (own["share"].fill_null(0) - own[name]).abs().max() < 0.08
    for post in run.query("subject", subject_about(run, "comet"))[1].typical:
        assert set(post["text"].lower().replace(".", "").split()) <= {
            *invented.WORDS["comet"].split()
        }
    assert_one_count(run)


def test_a_subject_that_is_no_posts_main_one_is_still_there(cli):
    given = [
        one
        | {
            "text": one["text"]
            + "\n\n"
            + "Quince jam pectin jars marmalade sugar. " * 4
            + one["id"].replace("-", "x")
        }
        for one in speeches(6)
    ]
    run = topictide.track(given, "a.tide", slot="1y", workers=1, codebook={"Jam": "quince, pectin"})
    (row,) = run.subjects().filter(label="Jam").to_dicts()
    assert row["posts"] == 0 < row["share"] < 0.1
    assert "the main subject of 0 posts" in cli("show", "a.tide", "--subject", "Jam").out
    for command in "show", "summarize":
        assert "no post's main one" in cli(command, "a.tide", "--story", "Jam").error()
    assert "Jam" in run.trends()["label"]


def test_posts_about_nothing_have_no_subject():
    run = follow(
        [
            *invented.posts(),
            invented.post("https://a.test", 3, "a"),
            invented.post("Quince!", 3, "b"),
        ]
    )
    assert run.posts().filter(pl.col("subject").is_null())["id"].to_list() == ["a", "b"]
    assert run.subjects()["share"].sum() == pytest.approx(600 / 602)


def test_the_number_can_be_given_changed_and_switched_off():
    run = follow(subjects=2)
    assert len(run.subjects()) == 2
    with pytest.raises(TopictideError, match="refresh RUN --subjects"):
        run.add([], subjects=3)
    run.refresh(subjects=6)
    assert (len(run.subjects()), run.settings.subjects) == (6, 6)
    assert_one_count(run)
    run.refresh(subjects="none")
    assert run.subjects().is_empty() and run.post_subjects().is_empty()
    assert run.posts()["subject"].null_count() == 600
    with pytest.raises(TopictideError, match="--subjects auto"):
        run.trends()
    assert_one_count(run)


def test_a_kept_field_called_subject_keeps_its_name():
    run = topictide.track(
        [p | {"subject": "mine"} for p in invented.posts()], keep_field="subject", workers=1
    )
    posts = run.posts(subject=1, where={"subject": "mine"})
    assert (set(posts["subject"]), posts["topictide_subject"].n_unique()) == ({"mine"}, 1)
    assert {"subject", "topictide_subject"} <= {
        *run.timeline(level="subject", by="subject").columns
    }


def test_a_codebook_keeps_its_names_and_the_rest_are_found(caplog):
    codebook = {
        "Water": "flood, levee",
        "Work and votes": ["strike union", "ballot", "mayor"],
        "Absent": "zeppelin",
    }
    run = follow(codebook=codebook)
    assert "no post has the codebook's words for 'Absent'" in caplog.text
    labels = dict(run.subjects()["subject", "label"].rows())
    pairs = {(name, labels[id]) for name, id in run.posts()["label", "subject"].rows()}
    assert {
        ("flood", "Water"),
        ("strike", "Work and votes"),
        ("election", "Work and votes"),
    } < pairs
    assert len(pairs) == len(labels) == 4
    run.refresh(
        codebook={"Sky": ["We saw the comet and its tail through a telescope"], "water": "dam"}
    )
    assert run.subjects().filter(label="water")["subject"].item() == min(labels)
    assert (
        set(run.posts(subject="Sky")["label"]) == {"comet"} and len(run.posts(subject="Sky")) == 75
    )
    assert run.rebuild().subjects()["label"].sort().equals(run.subjects()["label"].sort())
    with pytest.raises(TopictideError, match="no room for the codebook's 2"):
        run.refresh(subjects=1)


def test_an_append_scores_new_posts_and_refresh_gives_the_subjects_of_one_run():
    posts = invented.posts()
    whole, pieces = follow(posts), follow(posts[:450])
    before = pieces.post_subjects(), pieces.subjects()["subject", "label"]
    pieces.add(posts[450:])
    assert pieces.post_subjects().head(len(before[0])).equals(before[0])
    assert pieces.subjects()["subject", "label"].equals(before[1])
    assert len(pieces.posts()["label", "subject"].unique()) == 4
    assert_one_count(pieces)
    ids = pieces.posts()["subject"]
    pieces.refresh()
    assert pieces.posts()["subject"].equals(ids)
    assert_same_results(pieces, whole)


def test_edits_apply_to_later_posts_and_carry_over(run):
    flood, comet, strike, election = (
        subject_about(run, w) for w in ("flood", "comet", "strike", "election")
    )
    run.rename(flood, "Water")
    assert run.merge(election, strike) == election
    dams = run.split("Water", query="dam")
    run.rename(dams, "Dams")
    run.hide(comet)
    later = [
        invented.post(text, 9.9, f"n{at}")
        for at, text in enumerate(["flood river dam", "union strike"])
    ]
    run.add(later)
    assert run.predict([post["text"] for post in later])["subject"].to_list() == [dams, election]

    def check(run):
        subjects, posts = run.subjects(), run.posts()
        assert set(subjects["subject"]) == {flood, comet, election, dams}
        assert subjects.filter("hidden")["subject"].to_list() == [comet]
        assert run.stories().filter("hidden")["subject"].to_list() == [comet]
        assert set(run.posts(subject="Dams")["id"]) == set(run.posts(search="dam")["id"])
        assert len(run.posts(subject="Water")) + len(run.posts(subject="Dams")) == 151
        assert set(posts.filter(subject=election)["label"]) == {"election", "strike", None}
        assert comet not in run.trends()["subject"]
        assert_one_count(run)

    check(run)
    run.refresh()
    check(run)
    check(run.rebuild(slot="2d"))
    for _ in range(5):
        run.undo()
    assert set(run.subjects().filter(~pl.col("hidden"))["subject"]) == {
        flood,
        comet,
        strike,
        election,
    }
    assert_one_count(run)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda run: run.merge("S1", 1), "story 1 can't be merged with subject S1"),
        (lambda run: run.split("S1"), "say with --query"),
        (lambda run: run.split("S1", query="zeppelin"), "none of the posts of subject S1"),
        (lambda run: run.rename("S77", "x"), "has no subject S77"),
        (lambda run: run.posts(subject="Nonesuch"), "has no subject 'Nonesuch'"),
    ],
)
def test_an_edit_that_cannot_be_made_says_why(run, edit, message):
    with pytest.raises(TopictideError, match=message):
        edit(run)


def test_a_subject_can_be_searched_validated_led_summarised_and_drawn(run):
    flood = subject_about(run, "flood")
    assert run.search("levee", level="subject")["subject"].to_list() == [flood]
    assert flood not in run.search("levee")["story"]
    sheet = run.sample(flood, 60).join(run.posts()["id", "label"], on="id")
    (row,) = run.validate(
        sheet.with_columns(fits=pl.col("label") == "flood").drop("label")
    ).to_dicts()
    assert (row["story"], row["precision"], row["posts_estimate"]) == (flood, 1, 150)
    run.refresh()
    assert "a corrected count of 150" in run.methods() and "we found 4 subjects" in run.methods()
    assert run.leaders(flood)["posts"].sum() == run.summarize(chain=flood)["posts"].sum() == 150
    assert sum(run.plot_chain(flood, by="label").data[0].y) == 150
    assert max(run.plot_timeline(stories=[flood], share=True).data[1].y) == pytest.approx(0.5)


def test_excluded_and_erased_posts_leave_their_subject(run, run_file):
    typical = run.subjects()["typical_ids"][0].to_list()
    text = run.posts().filter(id=typical[1])["text"].item()
    run.exclude(typical[0])
    run.erase(typical[1], run.posts()["id"][-1])
    assert not {*typical[:2]} & {*run.post_subjects()["id"], *run.subjects()["typical_ids"][0]}
    assert text.encode() not in run_file.read_bytes()
    run.add([invented.post("comet telescope orbit", 9.99, "new")])
    assert run.posts().filter(id="new")["subject"].item() == subject_about(run, "comet")
    assert_one_count(run)


@pytest.mark.parametrize("level", ["chain", "story", "strand", "subject"])
def test_every_counts_each_post_by_its_own_time(level):
    run = topictide.track(invented.posts(), slot="3d", workers=1)
    weeks = run.posts().with_columns(slot=pl.col("time").dt.truncate("1w"))
    expected = weeks.drop_nulls(level).group_by("slot", level).len()
    rolled = run.timeline(level=level, every="1w")
    assert sorted(rolled.filter(pl.col("posts") > 0)["slot", level, "posts"].rows()) == sorted(
        expected.rows()
    )
    assert dict(rolled["slot", "total"].rows()) == dict(weeks["slot"].value_counts().rows())
    assert rolled["slot", "partial"].unique().sort("slot")["partial"].to_list() == [False, True]
    filled = run.timeline(level=level, every="1w", fill=True)
    assert len(filled) == 2 * rolled[level].n_unique()
    assert filled.select(pl.col("share").is_between("share_low", "share_high").all()).item()


def test_where_limits_every_table_and_keeps_the_names(run):
    run.rename(1, "Mine")
    authors, before = ["writer1", "writer2"], run.stories()
    where, posts = {"author": authors}, run.posts().filter(pl.col("author").is_in(authors))
    assert_frame_equal(run.posts(where=where), posts)
    assert set(run.post_subjects(where=where)["id"]) == set(posts["id"])
    for level, table in ("story", run.stories(where=where)), ("subject", run.subjects(where=where)):
        assert sorted(table[level, "posts"].rows()) == sorted(posts[level].value_counts().rows())
        counts = run.timeline(level=level, where=where).filter(pl.col("posts") > 0)
        assert sorted(counts["slot", level, "posts"].rows()) == sorted(
            posts.group_by("slot", level).len().rows()
        )
    assert run.stories(where=where)["story", "label", "kind"].equals(
        before["story", "label", "kind"]
    )
    assert set(run.timeline(level="story", where=where)["example_id"]) <= set(posts["id"])
    assert run.rebuild(where=where).posts()["id"].equals(posts["id"])
    assert len(run.posts(where={"LABEL": "Flood ", "author": "writer1"})) == len(
        posts.filter(label="flood", author="writer1")
    )
    assert run.stories().equals(before)


@pytest.mark.parametrize(
    ("where", "message"),
    [("label=storm", "label has election, "), ("party=x", "give one of"), ("flood", "FIELD=VALUE")],
)
def test_a_where_that_finds_nothing_says_what_there_is(cli, run_file, where, message):
    for command in ["show"], ["trends"], ["export", "posts"], ["rebuild", "-o", "new.tide"]:
        assert message in cli(command[0], run_file, *command[1:], "--where", where).err
