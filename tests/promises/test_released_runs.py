"""A run stored by the first release opens, whole, and a model pickled by it still works."""

import json
import os
import pickle
import shutil
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests.fixtures import released
from tests.promises.test_durability import without_privileges

NAME = "The mayor’s race"
takes_appends = pytest.mark.parametrize("kind", ["live", "snow2014"])


@pytest.fixture(params=["live", "hindsight", "snow2014"])
def kind(request):
    return request.param


@pytest.fixture
def path(kind, tmp_path):
    return Path(shutil.copy(released.FOLDER / f"{kind}.tide", tmp_path))


@pytest.fixture
def election(kind):
    return released.table(kind, "chains").filter(label=NAME)["chain"].item()


def assert_has(actual, expected):
    """Later versions may add columns."""
    assert_frame_equal(actual.select(expected.columns), expected, check_exact=True)


def assert_opens_whole(path, kind):
    with topictide.open(path) as run:
        for name in released.TABLES:
            assert_has(getattr(run, name)(), released.table(kind, name))
        split, then = run.timeline(by="story"), released.table(kind, "timeline_by_story")
        # Intervals are not stored, and have since been widened where they were too narrow.
        assert_frame_equal(split.drop("^.*_(low|high)$"), then.drop("^.*_(low|high)$"))
        settings = released.settings(kind)
        assert {name: getattr(run.settings, name) for name in settings} == settings


def assert_untouched(path):
    assert path.read_bytes() == (released.FOLDER / path.name).read_bytes()
    assert list(path.parent.glob(f"{path.name}*")) == [path]


def next_posts(kind):
    """The election goes on for two more slots."""
    slots = len(released.table(kind, "slots"))
    return released.posts(kind, {"election": (slots, slots + 1)}, seed=2)


def test_it_opens_whole(path, kind):
    assert_opens_whole(path, kind)
    assert_untouched(path)


def test_it_opens_from_a_read_only_file_and_folder(path, kind):
    assert_opens_whole(path, kind)  # Python's own files may be out of reach below.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(shutil.copy(released.FOLDER / path.name, folder))
        path.chmod(0o444)
        path.parent.chmod(0o555)
        with without_privileges():
            assert not os.access(folder, os.W_OK)
            assert_opens_whole(path, kind)
        assert_untouched(path)


def test_our_column_gives_way_to_a_kept_field(path, election):
    posts = topictide.open(path).posts().filter(chain=election)
    assert posts["story"].mode().item() == "the election desk"
    assert set(posts["topictide_story"]) == {election}


def test_it_has_no_strands(path, election, cli):
    with topictide.open(path) as run:
        assert run.strands().is_empty() and run.timeline(level="strand", fill=True).is_empty()
        assert run.posts()["topictide_strand"].is_null().all()
        assert run.chains()["split_from"].is_null().all()
        of_themes = run.topics().join(run.themes(), on=["slot", "theme"])
        assert of_themes["chain"].to_list() == of_themes["chain_right"].to_list()
    assert "Strands" not in cli("show", path, "--story", election).out
    assert "has no strand 1" in cli("show", path, "--strand", 1).error()


def test_the_commands_that_read(path, kind, election, cli):
    slot = released.table(kind, "slots")["slot"][1].isoformat()
    for options in [], ["--chain", election], ["--slot", slot], ["--search", "ballot"]:
        assert NAME in cli("show", path, *options).out
    assert cli("report", path, "-o", "page.html").status == 0
    assert "<html" in Path("page.html").read_text("utf-8")
    for name in released.TABLES:
        assert cli("export", path, name, "-o", f"{name}.parquet").status == 0
        assert_has(pl.read_parquet(f"{name}.parquet"), released.table(kind, name))
    assert "election" in cli("export", path, "snow").out
    assert_untouched(path)


def test_it_is_plotted(path, kind, election):
    with topictide.open(path) as run:
        for figure in run.plot_timeline(), run.plot_chain(election):
            assert NAME in json.dumps(json.loads(figure.to_json()), ensure_ascii=False)
        slot = run.slots()["slot"][1]
        leaves, linkage = run.hierarchy(slot, top=None)
        assert len(leaves) == len(linkage) + 1
        assert len(leaves) == len(released.table(kind, "topics").filter(slot=slot))
        assert run.plot_hierarchy(slot).data
    assert_untouched(path)


@pytest.mark.slow
def test_it_is_evaluated(path):
    figures = topictide.open(path).evaluate(label_field="story", topics=3, windows=1)
    assert figures.filter(figure="bcubed_precision")["value"].item() > 0.7
    assert_untouched(path)


def test_it_takes_a_summary_and_a_name_and_loses_nothing(path, kind, election):
    with topictide.open(path) as run:
        assert "mayor" in " ".join(run.summarize(chain=election, focus="mayor")["text"])
        run.rename(election, "The vote")
    with topictide.open(path) as run:
        assert run.chains().filter(chain=election)["label"].item() == "The vote"
        stored = released.table(kind, "summaries")
        assert_has(run.summaries().head(len(stored)), stored)
        assert len(run.summaries()) > len(stored)
        run.rename(election, NAME)
        for name in set(released.TABLES) - {"summaries"}:
            assert_has(getattr(run, name)(), released.table(kind, name))


def test_it_is_rebuilt(path, kind):
    with topictide.open(path) as run, run.rebuild(workers=1) as rebuilt:
        as_read = released.table(kind, "posts").select("id", "time", "text", "story", "strand")
        assert_has(rebuilt.posts().sort("id"), as_read.sort("id"))
        named = rebuilt.chains().filter(label=NAME)["chain"].item()
        assert rebuilt.posts().filter(chain=named)["label"].mode().item() == "election"
    assert_untouched(path)


@takes_appends
def test_an_append_keeps_the_closed_slots_and_the_names(path, kind):
    with topictide.open(path) as run:
        assert run.add(next_posts(kind), workers=1).stored == len(next_posts(kind))
    last_closed = released.table(kind, "slots").filter(partial=False).row(-1, named=True)
    closed = pl.col("slot") <= last_closed["slot"]
    with topictide.open(path) as run:
        for name in released.BY_SLOT:
            now, then = (
                rows.filter(closed) for rows in (getattr(run, name)(), released.table(kind, name))
            )
            # The first write files the late post, which the release left out of every count.
            if name == "posts":
                now, then = (rows.filter(pl.col("status") != "late") for rows in (now, then))
            assert_has(now, then.drop("posts", "texts") if name == "slots" else then)
        assert run.slots()["posts"].sum() == len(run.posts())
        for name in "previews", "skipped":
            assert_has(getattr(run, name)(), released.table(kind, name))
        ended = pl.col("slot_end") <= last_closed["slot_end"]
        assert_has(run.summaries().filter(ended), released.table(kind, "summaries").filter(ended))

        before, after = (
            released.table(kind, "chains").filter(pl.col("first_slot") <= last_closed["slot"]),
            run.chains(),
        )
        for rows, columns in (
            (before, ["chain", "first_slot"]),
            (before.filter(pl.col("label").str.starts_with("The ")), ["chain", "label"]),
            (before.filter(state="merged"), ["chain", "state", "merged_into"]),
        ):
            assert set(rows.select(columns).rows()) <= set(after.select(columns).rows())


@takes_appends
def test_a_story_that_continues_keeps_its_chain(path, kind, election):
    posts = next_posts(kind)
    with topictide.track(posts, path, workers=1) as run:
        added = run.posts().filter(pl.col("id").is_in([post["id"] for post in posts]))
    assert set(added["story"]) == {"the election desk"}
    assert len(added.filter(chain=election)) > 0.8 * len(posts)


@pytest.mark.parametrize("kind", ["hindsight"])
def test_a_hindsight_run_refuses_an_append(path, kind):
    with topictide.open(path) as run, pytest.raises(topictide.TopictideError, match="hindsight"):
        run.add(next_posts(kind))
    assert_opens_whole(path, kind)


# scikit-learn warns of any pickle from another version of itself.
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickled_lda_gives_what_it_gave():
    model = pickle.loads((released.FOLDER / "lda.pickle").read_bytes())
    assert type(model) is topictide.LDA
    with np.load(released.FOLDER / "lda.npz") as expected:
        counts = expected["counts"]
        np.testing.assert_array_equal(model.components_, expected["components"])
        np.testing.assert_allclose(model.transform(counts), expected["shares"], atol=1e-6)
        assert model.perplexity(counts) == pytest.approx(expected["perplexity"], rel=1e-5)
