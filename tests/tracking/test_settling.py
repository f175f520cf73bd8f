"""Settling, on planted stories."""

import random
from collections import Counter

import numpy as np
import polars as pl
import pytest
from scipy.stats import chisquare

import topictide
from tests import invented
from tests.compare import assert_one_count, assert_same_results
from tests.tracking.test_stories import drawn
from topictide import text
from topictide.pipeline.story_ids import story_ids
from topictide.records import UNLED_STORIES
from topictide.tracking import settling
from topictide.tracking.parameters import DEFAULTS
from topictide.tracking.settling import SEEDED

STEADY = dict.fromkeys(["election", "comet"], range(20))
NAPS = "insomnia snoring melatonin mattress bedtime drowsy"


def follow(posts, **options):
    return topictide.track(posts, slot="1d", keep_field="label", workers=1, **options)


def settled(slots, p=DEFAULTS):
    """Each slot is a list of texts, each with its live chain."""
    documents = []
    for place, slot in enumerate(slots):
        terms = text.count_terms([words for words, _ in slot])
        chains = np.array([chain for _, chain in slot])
        documents.append(settling.Documents.of_posts(place, terms, chains))
    assigner = settling.Assigner(settling.fit(documents, p.fewest, p), p)
    return [assigner.assign(slot).group.tolist() for slot in documents]


def texts(day, count, *vocabularies):
    return [post["text"] for post in drawn("", day, count, *vocabularies)]


def background(day):
    return [(words, 1) for words in texts(day, 30, invented.WORDS["election"])]


def test_a_thin_subject_that_is_born_again_and_again_is_one_story_from_its_first_slot():
    def live(day):
        return 2 + day if day in (6, 12, 17) else -1

    slots = [
        [(own, live(day)) for own in texts(day, 4, NAPS)] + background(day) for day in range(20)
    ]
    stories = settled(slots)
    assert len({story for slot in stories for story in slot[:4]} - {1, -1}) == 1
    assert all(story > 1 for slot in stories for story in slot[:4])


def test_an_event_keeps_to_its_own_slots():
    slots = [background(day) for day in range(40)]
    for day in 20, 21:
        slots[day] += [(own, 2) for own in texts(day, 40, invented.WORDS["flood"])]
    slots[2].append(("flood of rain", -1))
    slots[22].append(("flood river levee rain", -1))
    stories = settled(slots)
    assert (stories[2][-1], set(stories[20][30:]), stories[22][-1]) == (-1, {2}, 2)


def test_events_of_one_kind_at_different_times_stay_apart():
    slots = [background(day) for day in range(40)]
    for day, chain, place in (5, 2, "Millbrook"), (30, 3, "Oakhaven"):
        slots[day] += [(f"{place} {own}", chain) for own in texts(day, 40, invented.WORDS["flood"])]
    stories = settled(slots)
    assert (set(stories[5][30:]), set(stories[30][30:])) == ({2}, {3})


def test_a_sample_does_not_depend_on_the_order_of_the_posts():
    some = texts(0, 300, invented.WORDS["flood"], NAPS)

    def sample(words):
        chains = np.array([some.index(own) for own in words])
        return settling.Documents.of_posts(0, text.count_terms(words), chains).sample(0.3).chains

    assert sorted(sample(some)) == sorted(sample(some[::-1]))
    assert 50 < len(sample(some)) < 130


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_shuffled_times_give_no_trend(seed):
    posts = invented.posts(STEADY | {"strike": range(20)}, per_day=10, seed=seed)
    posts += [post for day in range(20) for post in drawn("naps", day, 2, NAPS)]
    times = random.Random(seed).sample([post["time"] for post in posts], len(posts))
    run = follow([post | {"time": time} for post, time in zip(posts, times, strict=True)])
    found = run.posts().with_columns(fifth=pl.int_range(pl.len()) * 5 // pl.len())
    assert len(run.stories()) == 4
    for own in found.drop_nulls("story").partition_by("story"):
        assert chisquare(np.bincount(own["fifth"], minlength=5)).pvalue > 0.001


def test_a_group_of_a_few_posts_is_a_strand_and_no_story():
    posts = invented.posts(per_day=10) + drawn("few", 2, 3, "quince marmalade jars pectin")
    posts[-1]["text"] += " recipe"
    run = follow(posts)
    few = run.posts().filter(label="few")
    assert (few["strand"].null_count(), few["story"].null_count()) == (0, 3)
    assert run.stories()["posts"].min() >= DEFAULTS.fewest
    assert run.strands().filter(strand=few["strand"][0])["story"].to_list() == [None]
    with pytest.raises(topictide.TopictideError, match="no story that holds chain"):
        run.posts(story=few["chain"][0])
    assert_one_count(run)


def test_an_append_moves_no_settled_post_and_finds_a_new_event():
    posts = invented.posts(STEADY, per_day=10)
    run = follow(posts, complete=True)
    before = run.posts()["id", "story"]
    more = drawn("flood", 20, 12, invented.WORDS["flood"])
    more += drawn("comet", 20, 8, invented.WORDS["comet"])
    run.add(more)
    after = run.posts()
    assert after.head(len(before))["id", "story"].equals(before)
    assert sorted(after.group_by("label").agg(pl.n_unique("story")).rows()) == [
        (label, 1) for label in ("comet", "election", "flood")
    ]
    assert after["story"].drop_nulls().n_unique() == 3
    assert_one_count(run)


def test_refresh_gives_the_stories_of_one_run_and_keeps_the_analysts_work():
    posts = invented.posts(STEADY, per_day=10)
    posts += [post for day in range(20) for post in drawn("naps", day, 2, NAPS)]
    posts.sort(key=lambda post: post["time"])
    whole, pieces = follow(posts), follow(posts[:350])
    for run in whole, pieces:
        run.rename(run.posts().filter(label="comet")["story"].mode()[0], "Sky")
        run.hide(run.posts().filter(label="naps")["story"].drop_nulls().mode()[0])
    pieces.add(posts[350:])
    pieces.refresh()
    assert pieces.stories().equals(whole.stories())
    assert pieces.stories().filter("hidden")["posts"].to_list() == [40]
    assert len(pieces.posts(story="Sky")) == 200
    assert_one_count(pieces)
    whole.refresh()
    assert whole.stories().equals(pieces.stories())


def test_a_run_that_was_stopped_before_settling_is_finished_by_the_same_call(tmp_path, monkeypatch):
    posts, path = invented.posts(per_day=10), tmp_path / "a.tide"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(settling, "fit", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        follow(posts, out=path)
    assert_same_results(follow(posts, out=path), follow(posts))


def test_steady_stories_do_not_depend_on_the_chains_that_they_had():
    def stories(chain_of):
        matters = NAPS, invented.WORDS["strike"]
        slots = [
            background(day)
            + [(own, chain_of(day, n)) for n in (0, 1) for own in texts(day, 6, matters[n])]
            for day in range(20)
        ]
        return np.unique(np.array(settled(slots))[:, 30:], return_inverse=True)[1].tolist()

    lumped, apart, none = (stories(f) for f in (lambda *_: 2, lambda _, n: 2 + n, lambda *_: -1))
    assert lumped == apart == none
    assert {tuple(slot) for slot in none} in ({(0,) * 6 + (1,) * 6}, {(1,) * 6 + (0,) * 6})


def test_a_story_that_fills_the_stream_is_not_parted_by_its_words():
    posts = invented.posts({"flood": range(10)}, per_day=150)
    posts += [post for day in range(10) for post in drawn("comet", day, 8, invented.WORDS["comet"])]
    assert sorted(follow(posts).stories()["posts"]) == [80, 1500]


def test_a_leaderless_story_takes_no_chain_of_another():
    pairs = Counter({(1, SEEDED + 7): 30, (1, SEEDED + 8): 9, (2, SEEDED + 7): 5, (3, 3): 4})
    ids, homes = story_ids(pairs, 5)
    assert ids == {SEEDED + 7: 1, SEEDED + 8: UNLED_STORIES + 1 + (SEEDED + 8) % 10**6}
    assert homes == {2: 1}


def test_a_notice_under_the_titles_of_several_stories_is_no_story():
    notice = "agree vendors alliance cookies handset audiences consent partners browser tracking"
    matters = [invented.WORDS[name] for name in ("flood", "strike", "comet", "election")]
    slots = [
        [(own, 1 + n) for n, words in enumerate(matters) for own in texts(day, 6, words)]
        + [(f"{texts(day + 50, 1, matters[day % 4])[0]} {notice}", 9)]
        for day in range(12)
    ]
    assert all(slot[-1] == slot[day % 4 * 6] > 0 for day, slot in enumerate(settled(slots)))


@pytest.mark.parametrize(("days", "stories"), [((4, 5, 6), 2), ((2, 3, 4), 1)])
def test_words_that_never_meet_part_a_story_only_if_they_have_their_own_days(days, stories):
    posts = invented.posts({"election": range(12), "comet": range(12)}, per_day=10)
    for place, own in ("Valdoria", (2, 3, 4)), ("Sendara", days):
        floods = invented.posts({"flood": own}, per_day=10, seed=len(place))
        posts += [p | {"id": f"{place}{p['id']}", "text": f"{p['text']} {place}"} for p in floods]
    found = topictide.track(posts, slot="1d", workers=1).posts()
    of_places = [set(found.filter(pl.col("id").str.starts_with(p))["story"]) for p in "VS"]
    assert [len(own) for own in of_places] == [1, 1]
    assert len(of_places[0] | of_places[1]) == stories
