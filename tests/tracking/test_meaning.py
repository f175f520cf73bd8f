"""What embeddings add to words. The vectors here are planted, and given as a user's own."""

import dataclasses

import numpy as np
import polars as pl
import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from topictide import TopictideError, text, tracking


@pytest.mark.parametrize("offset", [0, 30])
def test_a_direction_that_all_vectors_share_joins_nothing(offset):
    """Some models give any two texts a cosine of 0.7 or more."""
    chance, state = np.random.default_rng(0), tracking.TrackerState()
    shared, *own = chance.normal(size=(5, 64))
    centres, pairs = dict(zip(invented.WORDS, own, strict=True)), set()
    for day in range(3):
        posts = invented.posts(dict.fromkeys(invented.WORDS, (day,)), per_day=30, seed=day)
        slot = text.count_terms([post["text"] for post in posts])
        firsts = np.unique(slot.document_of_post, return_index=True)[1]
        labels = [posts[first]["label"] for first in firsts]
        vectors = np.array([centres[label] for label in labels]) + offset * shared
        vectors += chance.normal(size=vectors.shape)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        slot = dataclasses.replace(slot, embeddings=vectors.astype(np.float32))
        found, state = tracking.track_slot(state, slot, tracking.parameters_for(1))
        pairs.update(zip(labels, found.chain_of_document.tolist(), strict=True))
    assert len(pairs) == len({chain for _, chain in pairs}) == 4


def planted(posts, offset=0.0):
    chance = np.random.default_rng(0)
    shared, *own = chance.normal(size=(5, 64))
    centres = dict(zip(invented.WORDS, own, strict=True))
    vectors = np.array([centres[post["label"]] for post in posts]) + offset * shared
    return vectors + chance.normal(size=vectors.shape)


def translated(posts):
    """Two posts in three are in other languages, which share no word."""
    marks = ["", "zq", "xw"]
    return [
        post | {"text": " ".join(marks[at % 3] + word for word in post["text"].split())}
        for at, post in enumerate(posts)
    ]


def pairs_of(run):
    return run.posts().select("label", "story").unique()


POSTS = translated(invented.posts(per_day=18))
VECTORS = planted(POSTS)


@pytest.mark.parametrize("offset", [0, 3])
def test_one_event_in_three_languages_is_one_story(offset):
    assert len(topictide.track(POSTS, slot="1d").stories()) >= 12
    run = topictide.track(POSTS, slot="1d", keep_field="label", embeddings=planted(POSTS, offset))
    assert len(pairs_of(run)) == len(run.stories()) == 4
    usual = planted(POSTS, offset)[[post["label"] == POSTS[-1]["label"] for post in POSTS]].mean(0)
    run.add([POSTS[-1] | {"id": "new", "text": "unheard wording"}], embeddings=usual[None])
    assert len(pairs_of(run)) == 4


def test_vectors_that_say_nothing_take_no_post_from_its_story():
    posts = invented.posts()
    noise = np.random.default_rng(0).normal(size=(len(posts), 384))
    assert (
        len(pairs_of(topictide.track(posts, slot="1d", keep_field="label", embeddings=noise))) == 4
    )


def test_like_events_at_different_times_stay_apart():
    posts = invented.posts(
        {"flood": (0, 1), "comet": (8, 9), "election": range(10), "strike": range(10)}
    )
    vectors = planted(
        [post | {"label": "flood"} if post["label"] == "comet" else post for post in posts]
    )
    # Their cosine is 0.82, which would join two stories of one time.
    vectors[:, :12] += [[1.8 * (post["label"] == "comet")] for post in posts]
    assert len(topictide.track(posts, slot="1d", embeddings=vectors).stories()) == 4


def test_a_column_a_file_and_pieces_give_the_same_run(cli, tmp_path):
    whole = topictide.track(POSTS, slot="1d", embeddings=VECTORS)
    frame = pl.DataFrame(POSTS).with_columns(vec=pl.Series(VECTORS.tolist()))
    pieces = topictide.track(frame[:200], slot="1d", vector_field="vec")
    pieces.add(frame[200:])
    pieces.refresh()
    assert_same_results(pieces, whole)
    assert_same_results(whole.rebuild(), whole)
    assert "vec" not in pieces.posts().columns
    assert pieces.predict(["river levee flood"])["story"].item()

    spellings = [str, lambda row: " ".join(map(str, row)), lambda row: f"{{{str(row)[1:-1]}}}"]
    cells = [spellings[at % 3](row) for at, row in enumerate(VECTORS.tolist())]
    frame.with_columns(vec=pl.Series(cells)).write_csv("a.csv")
    np.save("a.npy", VECTORS)
    assert cli("run", "a.csv", "-o", "a.tide", "--slot", "1d", "--vector-field", "VEC").status == 0
    assert cli("run", "a.csv", "-o", "b.tide", "--slot", "1d", "--embeddings", "a.npy").status == 0
    for name in "a.tide", "b.tide":
        assert topictide.open(name).posts()["story"].equals(whole.posts()["story"])


def test_posts_without_a_vector_go_by_their_words():
    rows = [
        post | {"vec": row if at > 40 and at % 7 else None}
        for at, (post, row) in enumerate(zip(POSTS, VECTORS, strict=True))
    ]
    run = topictide.track(rows, slot="1d", vector_field="vec", keep_field="label")
    assert len(pairs_of(run).drop_nulls()) == 4


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"embeddings": VECTORS[:5]}, "5 rows, and the input 10 records"),
        ({"embeddings": VECTORS[:10, :9]}, "9 numbers, and earlier posts of 64"),
        ({"embeddings": VECTORS[0]}, "a row for each record"),
        ({"embeddings": "absent.npy"}, "No such file"),
        ({"vector_field": "text"}, "row 1 is not a list of numbers"),
        ({"vector_field": "absent"}, "no column .absent. for --vector-field"),
        ({"vector_field": "text", "embeddings": "english"}, "not both"),
        ({}, "these have none"),
    ],
)
def test_unfit_vectors_are_refused_and_store_nothing(options, message):
    run = topictide.track(POSTS[:30], slot="1d", embeddings=VECTORS[:30])
    with pytest.raises(TopictideError, match=message):
        run.add(POSTS[30:40], **options)
    assert len(run.posts()) == 30
