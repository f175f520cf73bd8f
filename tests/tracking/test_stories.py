"""The tracker's conduct, on planted stories."""

import dataclasses
import random

import polars as pl
import pytest

import topictide
from tests import invented
from topictide import text
from topictide.tracking import parameters

pytestmark = pytest.mark.slow


def follow(posts, **options):
    return topictide.track(posts, slot="1d", keep_field="label", workers=1, **options)


def chains_of(run, label, level="chain"):
    return set(run.posts().filter(label=label)[level].drop_nulls())


def drawn(label, day, count, *vocabularies):
    """Posts that take four words from each vocabulary."""
    chance = random.Random(f"{label}{day}")
    texts = [
        " ".join(word for words in vocabularies for word in chance.sample(words.split(), 4))
        for _ in range(count)
    ]
    return [
        invented.post(words, day + 0.5, f"{label}{day}-{number}") | {"label": label}
        for number, words in enumerate(texts)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_each_story_is_one_chain_from_its_first_slot(seed):
    run = follow(invented.posts(seed=seed), seed=seed)
    assert len(run.chains()) == len(invented.DAYS)
    for story, days in invented.DAYS.items():
        (chain,) = chains_of(run, story, "story")
        assert (run.posts().filter(label=story)["chain"] == chain).mean() > 0.98
        course = run.timeline().filter(chain=chain)
        assert [(slot - invented.START).days for slot in course["slot"]] == list(days)
        returns = ["continuing" if day - 1 in days else "back" for day in days]
        assert course["event"].to_list() == ["born", *returns[1:]]


@pytest.mark.parametrize(("early", "late", "both"), [(40, 30, 40), (20, 38, 70), (40, 60, 100)])
def test_two_chains_that_become_one_matter_are_one_story(early, late, both):
    flood, strike = invented.WORDS["flood"], invented.WORDS["strike"]
    posts = invented.posts({"election": range(5), "comet": range(5)}, per_day=200)
    posts += drawn("early", 0, early, flood) + drawn("early", 1, early, flood)
    posts += drawn("late", 1, late, strike)
    for day in range(2, 5):
        posts += drawn("both", day, both, flood, strike)
    run = follow(posts)
    (older,), (younger,) = chains_of(run, "early"), chains_of(run, "late")
    (story,) = set().union(*(chains_of(run, label, "story") for label in ("early", "late", "both")))
    assert sorted(run.stories().filter(story=story)["chains"].item()) == [older, younger]
    assert run.timeline(level="story").filter(story=story)["slot"].len() == 5


def test_an_event_is_new_though_a_small_chain_shares_its_place():
    place = "millbrook county millbrook town"
    posts = invented.posts({"election": range(3), "comet": range(3)}, per_day=100)
    posts += drawn("chatter", 0, 12, place, "lunch diner pie coffee waffles")
    posts += drawn("blast", 2, 90, place, "blast factory smoke fire", "sirens injured crews gas")
    run = follow(posts)
    (chatter,), (blast,) = chains_of(run, "chatter"), chains_of(run, "blast")
    assert chatter != blast
    assert run.timeline().filter(chain=blast)["event"].to_list() == ["born"]


def test_a_story_that_fills_the_stream_for_long_keeps_its_posts():
    posts = invented.posts({"flood": range(30)}, per_day=150)
    for day in range(30):
        posts += drawn("comet", day, 8, invented.WORDS["comet"])
    flood = follow(posts).posts().filter(label="flood")
    assert (flood["chain"] == flood["chain"].mode()[0]).sum() > 0.98 * len(flood)


def test_granularity_parts_or_joins_the_sides_of_a_story():
    shared = "volcano eruption ash crater lava island"
    sides = {
        "flights": "airport flights grounded airline passengers runway delays",
        "farms": "farmers cattle harvest fields sheep barns pasture",
    }
    posts = invented.posts({"election": range(3), "comet": range(3)}, per_day=80)
    for day in range(3):
        for side, words in sides.items():
            posts += drawn(side, day, 30, shared, words)
    for granularity, expected in [("broad", 1), (10, 2)]:
        run = follow(posts, granularity=granularity)
        assert len(chains_of(run, "flights") | chains_of(run, "farms")) == expected


def test_the_episodes_of_a_story_are_strands_of_its_chain():
    shared = "volcano eruption ash crater lava island"
    sides = {
        "flights": "airport flights grounded airline passengers runway",
        "farms": "farmers cattle harvest fields sheep barns",
    }
    more = {"flights": "pilots tickets luggage queue", "farms": "tractor wool hay fence"}
    posts = invented.posts({"election": range(4), "comet": range(4)}, per_day=100)
    for day in range(4):
        posts += drawn("volcano", day, 100, shared)
    for day, (side, words) in enumerate(sides.items(), 2):
        posts += drawn(side, day, 12, shared, words, more[side])
    found = follow(posts).posts().filter(pl.col("label").is_in(["volcano", *sides]))
    assert found["story"].n_unique() == 1
    flights, farms = (set(found.filter(label=side)["strand"]) for side in sides)
    assert len(flights) == len(farms) == 1
    assert flights != farms


def test_a_large_story_takes_no_posts_that_only_share_everyday_words():
    everyday = "today people city morning report local week update photo video"
    posts = invented.posts({"flood": range(6)}, per_day=200)
    posts += invented.posts(dict.fromkeys(["election", "comet", "strike"], range(6)), per_day=40)
    for day in range(6):
        posts += drawn("stray", day, 30, everyday)
    run = follow(posts)
    flood = run.posts().filter(label="flood")["story"].mode()[0]
    assert len(run.posts().filter(label="stray", story=flood)) < 0.02 * 6 * 30


def test_a_name_in_every_post_decides_nothing():
    posts = [post | {"text": f"{post['text']} Acmecorp"} for post in invented.posts()]
    run = follow(posts)
    chains = [chains_of(run, story) for story in invented.DAYS]
    assert sorted(map(len, chains)) == [1] * 4
    assert len(set().union(*chains)) == 4


def test_no_story_depends_on_the_seed_or_the_topics():
    posts, columns = invented.posts(), ["id", "chain", "strand"]
    one, other = follow(posts), follow(posts, seed=5, topics=3, iterations=2)
    assert one.posts()[columns].equals(other.posts()[columns])


def test_a_much_shared_text_is_a_story_and_a_lone_post_is_none():
    posts = invented.posts({"election": [0], "comet": [0]})
    posts += [
        invented.post("Zebra escapes circus", 0.5, f"z{n}") | {"label": "zebra"} for n in range(40)
    ]
    posts += [invented.post("Quince marmalade recipe", 0.5, "q") | {"label": "quince"}]
    run = follow(posts)
    assert len(chains_of(run, "zebra") - chains_of(run, "election") - chains_of(run, "comet")) == 1
    assert run.posts().filter(label="quince")["status"].to_list() == ["unassigned"]


def test_forgetting_is_the_same_in_pieces_as_in_one_call(monkeypatch):
    few = dataclasses.replace(parameters.DEFAULTS, max_features=45, remembered=2)
    monkeypatch.setattr(parameters, "DEFAULTS", few)
    posts = invented.posts()
    whole, pieces = follow(posts), follow(posts[:100])
    for first in range(100, len(posts), 100):
        pieces.add(posts[first : first + 100])
    assert pieces.timeline().equals(whole.timeline())
    assert len(chains_of(whole, "flood")) == 2


@pytest.mark.parametrize(
    "forms",
    [
        "flood floods flooding flooded",
        "crash crashes crashed",
        "syria syrian syrians",
        "fire fires",
        "class classes",
        "café cafe cafés",
    ],
)
def test_the_forms_of_a_word_are_one_feature(forms):
    assert text.stems(pl.Series(forms.split())).n_unique() == 1


def test_a_hashtag_also_counts_as_the_words_in_it():
    slot = text.count_terms(["#RiverFlood", "floods", "comet"])
    features = (slot.corpus.counts() @ slot.features.of_terms).toarray()
    assert (features @ features[0] > 0).tolist() == [True, True, False]
