"""The quality benchmark's command and tables, on invented posts."""

import gzip
import json

import polars as pl
import pytest

from benchmarks.metered import Metered
from benchmarks.quality import selection, steadiness, systems
from benchmarks.quality.__main__ import main
from tests import invented


def write(folder, stream, posts):
    lines = "".join(f"{json.dumps(post)}\n" for post in posts)
    (folder / f"{stream}.jsonl.gz").write_bytes(gzip.compress(lines.encode()))


def summary(capsys):
    return capsys.readouterr().out.partition("### Summary")[2].strip().splitlines()[2:]


def test_a_whole_run_is_scored(posts_file, tmp_path, capsys):
    (tmp_path / "crisis_mix.jsonl.gz").write_bytes(gzip.compress(posts_file.read_bytes()))
    main([str(tmp_path), "--streams", "crisis_mix", "--seeds", "1", "--options=--window 2"])
    (row,) = summary(capsys)
    assert row.startswith("| `crisis_mix` | F1, Onsets | story | ")
    assert float(row.split("|")[4].partition(",")[0]) > 0.8


@pytest.mark.parametrize(
    ("levels", "either", "story", "strand"),
    [
        (["chain", "story", "strand"], "1.000", "0.833", "1.000"),
        (["chain", "story"], "0.833 (story)", "0.833", "0.667 (chain)"),
        (["chain"], "0.667 (chain)", "0.667 (chain)", "0.667 (chain)"),
    ],
)
def test_the_summary_takes_means_over_seeds_and_names_a_stand_in(
    levels, either, story, strand, tmp_path, monkeypatch, capsys
):
    posts = [{"id": str(n), "label": word, "text": word} for n, word in enumerate("ab" * 10)]

    def planted(stream, settings, scratch, seed):
        right = pl.col("text")
        groups = {"chain": pl.lit(1), "story": right if seed else pl.lit(1), "strand": right}
        frame = pl.DataFrame(posts).with_columns(slot=0, title=None)
        return systems.Outcome(frame.with_columns(**{key: groups[key] for key in levels}), 1, 1)

    monkeypatch.setattr(systems, "run_topictide", planted)
    write(tmp_path, "wire_2011", posts)
    write(tmp_path, "google_news", posts)
    (tmp_path / "audits.json").write_text('{"wire_2011": {"A": ["a"]}}')
    main([str(tmp_path), "--streams", "wire_2011", "google_news", "--seeds", "2", "--by-subject"])
    assert summary(capsys) == [
        f"| `wire_2011` | Audit F1 | story or strand | {either} |",
        f"| `wire_2011` | Audit F1 | story | {story} |",
        f"| `google_news` | Event F1 | strand | {strand} |",
    ]


def test_a_missing_file_is_named_before_anything_runs(tmp_path, capsys):
    write(tmp_path, "wire_2011", [])
    with pytest.raises(SystemExit):
        main([str(tmp_path), "--streams", "wire_2011"])
    assert "audits.json is missing" in capsys.readouterr().err


def test_a_metered_process_can_be_read_and_interrupted():
    script = (
        "import time\ntry: print(1, flush=True); time.sleep(60)\nexcept BaseException: print(2)"
    )
    process = Metered("-c", script)
    assert process.stdout.readline() == b"1\n"
    process.interrupt()
    assert process.finish()[0] == b"2\n"


def test_a_failed_process_ends_the_benchmark_with_its_message():
    with pytest.raises(SystemExit, match="failed:\nno posts"):
        Metered("-c", "raise SystemExit('no posts')").finish()


@pytest.mark.slow
def test_the_selection_reports_each_number_and_the_left_out_streams(posts_file, tmp_path, capsys):
    for name in "crisis_mix", "reuters":
        (tmp_path / f"{name}.jsonl.gz").write_bytes(gzip.compress(posts_file.read_bytes()))
    selection.main([str(tmp_path), "--streams", "crisis_mix", "reuters", "--numbers", "floor"])
    rows = [line.split(" | ") for line in capsys.readouterr().out.splitlines()[2:-1]]
    names = ["Nothing", "floor 0.18", "floor 0.35", "Left out", "Chosen on all: Nothing"]
    assert [row[0][2:] for row in rows] == names
    assert min(float(row[1]) for row in rows) > 0.95


@pytest.mark.slow
def test_planted_stories_are_steady():
    posts = invented.posts()
    assert list(steadiness.false_trends(posts, "1d")) == [0, 0]
    assert steadiness.overlap(posts, "1d", 1)[0] > 0.99
