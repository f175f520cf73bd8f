"""Promises 1 to 4: what the results depend on, and that every record is accounted for."""

import random
from itertools import pairwise

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests import invented
from tests.compare import BY_SLOT, assert_same_results, table
from tests.invented import post
from topictide.records import Account


def track(posts, **options):
    return topictide.track(posts, **{"slot": "1d", "workers": 1} | options)


def test_closed_slots_depend_on_no_later_post(planted):
    early = track(invented.posts()[:300])
    closed = early.slots().filter(~pl.col("partial"))["slot"]
    assert len(closed) == len(early.slots()) - 1 >= 4
    for name in BY_SLOT:
        rows = [table(run, name).filter(pl.col("slot") <= closed.max()) for run in (early, planted)]
        assert_frame_equal(*rows, check_exact=True)


def test_a_late_post_is_stored_and_changes_no_result(run_file, planted):
    with topictide.open(run_file) as run:
        assert run.add([post("flood river levee", 1.5, "late")]).late == 1
        late = run.posts().filter(id="late").row(0, named=True)
        assert (late["status"], late["chain"], late["slot"].day) == ("late", None, 2)
        assert_frame_equal(run.timeline(), planted.timeline())
        rebuilt = run.rebuild(workers=1)
    assert rebuilt.posts().filter(id="late")["status"].item() == "assigned"


@pytest.mark.parametrize(("grace", "late"), [("0m", 1), ("12h", 0)])
def test_grace_keeps_a_slot_open(grace, late):
    run = track([post("river flood", 0.5, "a"), post("river dam", 1.25, "b")], grace=grace)
    assert run.slots()["partial"].to_list() == [not late, True]
    assert run.add([post("river levee", 0.75, "c")]).late == late


@pytest.mark.parametrize("seed", range(6))
def test_pieces_equal_the_whole(seed, tmp_path):
    chance = random.Random(seed)
    days = {story: chance.sample(range(8), 4) for story in invented.WORDS}
    posts = invented.posts(days, per_day=chance.choice([3, 20]), seed=seed)
    settings = {
        "slot": chance.choice(["12h", "1d", "2d"]),
        "window": chance.randint(1, 4),
        "grace": chance.choice(["0m", "5h", "2d"]),
        "timezone": chance.choice(["UTC", "Asia/Kolkata"]),
        "seed": seed,
    }
    cuts = [0, *sorted(chance.sample(range(1, len(posts)), 4)), len(posts)]
    for start, end in pairwise(cuts):
        piece = chance.sample(posts[start:end], end - start)
        pieces = topictide.track(piece, tmp_path / "pieces.tide", workers=1, **settings)
    assert_same_results(pieces, track(posts, **settings))


def test_the_same_file_again_changes_nothing(run_file, posts_file, planted):
    total = len(planted.posts())
    with topictide.open(run_file) as run:
        assert run.add(posts_file) == Account(total, 0, total, 0, 0)
        assert_same_results(run, planted)


@pytest.mark.parametrize("partitions", [1, 3])
@pytest.mark.slow
def test_workers_do_not_change_the_result(posts_file, partitions):
    one, many = (track(posts_file, workers=n, partitions=partitions) for n in (1, 4))
    assert_same_results(many, one)


def test_another_seed_gives_other_topics(posts_file, planted):
    assert not track(posts_file, seed=1).topics().equals(planted.topics())


def test_every_record_is_accounted_for():
    run = track([post("river flood", 0, "a")])
    records = [
        post("river flood", 0, "a"),
        post("edited since", 0, "a"),
        post("river dam", 0.5, "b"),
        post("river dam", 0.5, "b"),
        {"id": "c", "time": "", "text": "when?"},
    ]
    assert run.add(records) == Account(read=5, stored=1, already_stored=2, skipped=2, late=0)
    assert run.posts()["text"].to_list() == ["river flood", "river dam"]
    reasons = dict(run.skipped().select("row", "reason").rows())
    assert reasons.keys() == {2, 5}
    assert reasons[2].startswith("changed")


def test_of_two_texts_with_one_id_the_choice_ignores_their_order():
    rivals = [post("river flood", 0, "a"), post("comet tail", 0, "a")]
    assert_same_results(track(rivals), track(rivals[::-1]))


def test_identical_texts_in_a_slot_get_one_assignment():
    copies = [post("flood river ballot mayor", 1 + n / 50, f"copy{n}") for n in range(40)]
    posts = track(invented.posts()[:150] + copies).posts()
    copied = posts.filter(pl.col("id").str.starts_with("copy"))
    assert len(copied) == 40
    assert copied.select("status", "topic", "theme", "chain", "score").n_unique() == 1


def test_the_timeline_is_a_group_by_of_the_posts(planted):
    grouped = (
        planted.posts()
        .with_columns(in_slot=pl.len().over("slot"))
        .drop_nulls("chain")
        .group_by("slot", "chain")
        .agg(
            posts=pl.len(),
            texts=pl.n_unique("text"),
            authors=pl.n_unique("author"),
            share=pl.len() / pl.first("in_slot"),
        )
    )
    timeline = planted.timeline().select(grouped.columns)
    assert_frame_equal(timeline, grouped, check_row_order=False, check_dtypes=False)
