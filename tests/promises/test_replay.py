"""The tracker's state is saved only now and then. The stored slots must give the rest exactly."""

import itertools
import shutil

import numpy as np
import pytest

import topictide
from tests import invented
from tests.compare import assert_same_results
from tests.fixtures import released
from topictide.pipeline import model
from topictide.store.database import Database
from topictide.store.results import Results

OPTIONS = {"slot": "1d", "iterations": 5, "workers": 1}
POSTS = invented.posts(per_day=12)


def saved_state(path):
    with Database(path).reading() as session:
        state, until = session.tracker.load()
    return state.to_arrays() | {"until": np.array(until)}


def assert_same_run(path, expected):
    assert_same_results(topictide.open(path), topictide.open(expected))
    np.testing.assert_equal(saved_state(path), saved_state(expected))


def add_until_killed(posts, path, slots, **options):
    """The call dies as it writes the slot after these."""
    write_slot, calls = Results.write_slot, itertools.count()

    def fatal(*args):
        write_slot(*args)
        if next(calls) == slots:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Results, "write_slot", fatal)
        topictide.track(posts, path, **options)


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken") / "run.tide"
    topictide.track(POSTS, path, **OPTIONS)
    return path


@pytest.mark.parametrize(("between_saves", "slots"), [(10**6, 1), (10**6, 9), (60, 5), (60, 8)])
def test_a_kill_between_saves(tmp_path, unbroken, monkeypatch, between_saves, slots):
    monkeypatch.setattr(model, "_BETWEEN_SAVES", between_saves)
    path = tmp_path / "run.tide"
    add_until_killed(POSTS, path, slots, **OPTIONS)
    closed = topictide.open(path).slots()["slot_end"].cast(int)
    assert len(closed) == slots
    assert saved_state(path)["until"] < closed[-1]
    assert (saved_state(path)["until"] > 0) == (between_saves == 60)
    topictide.track(POSTS, path, **OPTIONS)
    assert_same_run(path, unbroken)


def test_a_kill_after_every_slot(tmp_path, unbroken):
    path = tmp_path / "run.tide"
    for _ in range(9):
        add_until_killed(POSTS, path, 1, **OPTIONS)
    topictide.track(POSTS, path, **OPTIONS)
    assert_same_run(path, unbroken)


@pytest.mark.parametrize("kind", ["live", pytest.param("snow2014", marks=pytest.mark.slow)])
def test_a_released_run_takes_posts_alike_in_pieces_and_through_kills(tmp_path, kind):
    slots = len(released.table(kind, "slots"))
    days = range(slots, slots + 4)
    posts = released.posts(kind, {"election": days, "strike": days[1:]}, seed=2)
    whole, pieces, killed = (
        shutil.copy(released.FOLDER / f"{kind}.tide", tmp_path / name) for name in "abc"
    )
    topictide.track(posts, whole, workers=1)
    for piece in posts[:3], posts[3 : len(posts) // 2], posts[len(posts) // 2 :]:
        topictide.track(piece, pieces, workers=1)
    for slots in 0, 1, 2:
        add_until_killed(posts, killed, slots, workers=1)
    topictide.track(posts, killed, workers=1)
    assert_same_run(pieces, whole)
    assert_same_run(killed, whole)
    with Database(whole).reading() as session:
        assert list(session.findings()) == []
