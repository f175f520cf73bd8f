import io
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from rich.console import Console

import topictide
from tests import invented
from tests.compare import assert_same_results
from topictide import TopictideError, text
from topictide.cli import progress
from topictide.pipeline import windows
from topictide.pipeline.workers import executors_for
from topictide.settings import SettingError, Settings
from topictide.store.posts import BEGINNING, END
from topictide.text.embeddings import cache, loading

POSTS = invented.posts({"flood": range(5), "comet": range(5)}, per_day=10)
FIRST, REST = POSTS[:50], POSTS[50:]
COMMIT, LATER_COMMIT = "a" * 40, "b" * 40
slow = pytest.mark.slow  # importing the libraries takes seconds


@pytest.fixture
def files(cli, tmp_path):
    invented.write(tmp_path / "first.jsonl", FIRST)
    invented.write(tmp_path / "rest.jsonl", REST)


@pytest.fixture
def run(static, files):
    with topictide.track(FIRST, "a.tide", slot="1d", embeddings=static) as run:
        yield run


@slow
def test_pieces_and_workers_change_no_vector(model, monkeypatch):
    with_embeddings, seen = text.with_embeddings, {}

    def recording(posts, *rest):
        slot = with_embeddings(posts, *rest)
        seen.setdefault((posts.start, len(posts)), []).append(slot.embeddings.tobytes())
        return slot

    monkeypatch.setattr(text, "with_embeddings", recording)
    whole = topictide.track(POSTS, slot="1d", embeddings=model, workers=1)
    loading._load.cache_clear()
    pieces = topictide.track(FIRST, slot="1d", embeddings=model, workers=3)
    loading._load.cache_clear()
    pieces.add(REST, workers=2)
    assert_same_results(pieces, whole)
    assert len(seen) == 6
    assert all(len(set(vectors)) == 1 for vectors in seen.values())


@slow
def test_slots_come_with_their_vectors_fitted_or_not(run):
    with run._database.reading() as session, executors_for(run.settings, 2) as executors:
        counted = list(windows.counted_slots(session, run.settings, BEGINNING, END, executors))
        fitted = list(windows.fitted_slots(session, run.settings, BEGINNING, executors))
    assert len(counted) == 3
    for (posts, terms), slot in zip(counted, fitted, strict=True):
        expected = text.embed(text.document_texts(posts, terms), run.settings)
        assert np.array_equal(terms.embeddings, expected)
        assert np.array_equal(slot.terms.embeddings, expected)


@slow
@pytest.mark.parametrize("command", ["run", "watch"])
def test_another_model_or_revision_is_refused(cli, run, static, write_static, command):
    def error(*options):
        return cli(command, "rest.jsonl", "-o", "a.tide", *options).error()

    other = write_static(static.with_name("other"), seed=1)
    assert "--embeddings none conflicts" in error("--embeddings", "none")
    assert "--embeddings desk/model conflicts" in error("--embeddings", "desk/model")
    assert f"--embeddings {other} is revision" in error("--embeddings", "other")
    write_static(static, seed=1)
    assert f"--embeddings {static} is revision" in error()
    assert len(run.posts()) == len(FIRST)


def test_a_run_without_a_model_takes_none(cli, run_file, files):
    line = cli("run", "rest.jsonl", "-o", run_file, "--embeddings", "desk/model").error()
    assert "--embeddings desk/model conflicts with this run's none" in line


@slow
def test_a_model_may_move(run, static):
    moved = static.rename(static.with_name("moved"))
    with pytest.raises(TopictideError, match="give its new place"):
        run.add(REST)
    run.add(REST[:20], embeddings=moved)
    assert run.add(REST[20:]).stored == 30
    assert topictide.open("a.tide").settings.embeddings.startswith(f"{moved}@")


@slow
def test_a_rebuild_keeps_changes_or_drops_the_model(run, static, write_static):
    assert run.rebuild().settings == run.settings
    assert run.rebuild(embeddings="none").settings == Settings(slot="1d")
    write_static(static, seed=1)
    with pytest.raises(TopictideError, match="is revision"):
        run.rebuild()
    changed = run.rebuild("b.tide", embeddings=static).settings
    assert changed != run.settings
    assert run.rebuild("b.tide", embeddings=static).settings == changed  # as after an interruption


@slow
def test_reading_needs_no_model(cli, run, static, tmp_path):
    shutil.rmtree(static)
    loading._load.cache_clear()
    for args in (
        ["show"],
        ["export", "stories"],
        ["summarize", "--slot", "2021-03-02"],
        ["report", "-o", "a.html"],
    ):
        assert cli(args[0], "a.tide", *args[1:]).status == 0
    assert str(static) not in (tmp_path / "a.html").read_text("utf-8")
    assert "--embeddings" in run.evaluate(windows=1).filter(figure="chain_agreement")["note"].item()


@slow
def test_a_run_stays_with_the_commit_that_it_began_with(write_static, tmp_path, monkeypatch):
    def snapshot(name, revision, **_):
        asked.append((name, revision))
        return str(tmp_path / (revision or latest))

    for seed, commit in enumerate([COMMIT, LATER_COMMIT]):
        write_static(tmp_path / commit, seed)
    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot)
    latest, asked = COMMIT, []
    run = topictide.track(FIRST, slot="1d", embeddings="desk/model")
    assert run.settings.embeddings == f"desk/model@{COMMIT}"
    latest, asked = LATER_COMMIT, []
    run.add(REST, embeddings="desk/model")
    assert set(asked) == {("desk/model", COMMIT)}
    with pytest.raises(TopictideError, match=f"{LATER_COMMIT} conflicts"):
        run.add(REST, embeddings=f"desk/model@{LATER_COMMIT}")
    assert run.rebuild(embeddings="desk/model").settings.embeddings.endswith(LATER_COMMIT)


def _with_own_code(folder):
    module = {"name": "0", "path": ".", "type": "own.Module"}
    (folder / "modules.json").write_text(json.dumps([module]))


@slow
@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (shutil.rmtree, "no such folder"),
        (lambda at: [path.unlink() for path in list(at.iterdir())], "holds no model"),
        (lambda at: (at / "model.safetensors").rename(at / "pytorch_model.bin"), "safetensors"),
        (lambda at: (at / "model.safetensors").write_bytes(b"cut"), "can't be loaded"),
        (lambda at: (at / "tokenizer.json").unlink(), "can't be loaded"),
        (_with_own_code, "code of its own"),
    ],
)
def test_a_bad_model_is_one_line_and_leaves_no_run(cli, files, static, tmp_path, spoil, message):
    spoil(static)
    assert message in cli("run", "first.jsonl", "-o", "a.tide", "--embeddings", static).error()
    assert not (tmp_path / "a.tide").exists()


def test_the_missing_extra_is_named(cli, files, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    line = cli("run", "first.jsonl", "-o", "a.tide", "--embeddings", "desk/model").error()
    assert "pip install 'topictide[embeddings]'" in line


@slow
def test_weights_for_pytorch_name_its_extra(cli, files, static, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    line = cli("run", "first.jsonl", "-o", "a.tide", "--embeddings", static).error()
    assert "pip install 'topictide[embeddings-torch]'" in line


@slow
def test_onnx_weights_need_no_pytorch_and_report_to_nobody(onnx_model, posts_file, tmp_path):
    program = "import topictide as t; from sys import *; t.track(argv[1], embeddings=argv[2])"
    program += "; print(*modules)"
    (home := tmp_path / "home").mkdir()
    loaded = subprocess.check_output(
        [sys.executable, "-c", program, posts_file, onnx_model],
        env={"HOME": home, "PYTHONPATH": os.environ.get("PYTHONPATH", "")},
        text=True,
    ).split()
    assert "onnxruntime" in loaded
    assert not {"torch", "transformers"} & set(loaded)
    assert not [*home.rglob("*onnxruntime*")]


@slow
def test_no_text_is_embedded_twice(onnx_model, monkeypatch):
    late = invented.post("river rescue boats", 0.5, "late")
    run = topictide.track(POSTS, slot="1d", embeddings=onnx_model, workers=1)
    run.add([late])
    loading._load.cache_clear()
    monkeypatch.setattr(cache.Embedder, "embed", lambda *_: pytest.fail("embedded again"))
    run.refresh(subjects=2)
    assert len(run.rebuild(granularity="fine").posts()) == len(POSTS) + 1
    shutil.rmtree(onnx_model)
    loading._load.cache_clear()
    run.refresh()


def test_short_names():
    for name in "english", "Multilingual":
        assert "MiniLM" in Settings().updated({"embeddings": name}).embeddings


@pytest.mark.parametrize("value", ["", " ", 3, True, "a\0b"])
def test_what_names_no_model_is_refused(value):
    with pytest.raises(SettingError, match=r"^--embeddings "):
        Settings().updated({"embeddings": value})


@slow
def test_a_terminal_shows_the_texts_embedded(cli, files, static, monkeypatch):
    screen, lines = Console(file=io.StringIO(), width=100), progress.Progress.get_renderable
    monkeypatch.setenv("TTY_INTERACTIVE", "1")
    monkeypatch.setattr(progress.Progress, "stop", lambda bar: screen.print(lines(bar)))
    assert cli("run", "first.jsonl", "-o", "a.tide", "--embeddings", static).status == 0
    assert "50 of 50 texts" in screen.file.getvalue()


@slow
def test_the_default_imports_no_model_library(posts_file):
    program = "import sys, topictide; topictide.track(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program, posts_file], text=True).split()
    assert "topictide.text.embeddings" in loaded
    assert not {"torch", "transformers", "sentence_transformers", "huggingface_hub"} & set(loaded)
