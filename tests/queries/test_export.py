import csv
import io
import json
import os
import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import topictide
from tests.invented import post
from topictide.queries.export import write_csv
from topictide.records import TABLES
from topictide.store import tables


def rows(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.mark.parametrize("table", TABLES)
def test_every_format_holds_the_table(cli, run_file, planted, table, monkeypatch):
    expected = getattr(planted, table)()
    monkeypatch.setattr(tables, "_BATCH", 70)
    for name in ("t.csv", "t.jsonl", "t.parquet"):
        assert cli("export", run_file, table, "-o", name).status == 0
    assert_frame_equal(pl.read_parquet("t.parquet"), expected)
    assert pl.read_csv("t.csv").shape == expected.shape
    assert cli("export", run_file, table).out == Path("t.csv").read_text()
    records = [json.loads(line) for line in Path("t.jsonl").read_text().splitlines()]
    assert [list(record) for record in records] == [expected.columns] * len(expected)


def test_times_have_an_offset_and_lists_are_joined(cli):
    topictide.track([post("#river #dam", 0.5, "007")], "a.tide", slot="1d", timezone="Asia/Kolkata")
    (row,) = rows(cli("export", "a.tide", "posts").out)
    assert (row["time"], row["slot"]) == ("2021-03-01T17:30:00+05:30", "2021-03-01T00:00:00+05:30")
    assert (row["id"], row["hashtags"], row["links"]) == ("007", "river, dam", "")


def test_no_csv_cell_is_a_formula(cli):
    texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1+1", "-5", "a=b"]
    posts = [post(text, 0, str(number)) | {"=x": text} for number, text in enumerate(texts)]
    topictide.track(posts, "a.tide", keep_field="=x")
    exported = rows(cli("export", "a.tide", "posts").out)
    safe = [f"'{text}" for text in texts[:5]] + texts[5:]
    assert [row["text"] for row in exported] == [row["'=x"] for row in exported] == safe
    cli("export", "a.tide", "posts", "-o", "a.jsonl")
    assert pl.read_ndjson("a.jsonl")["text"].to_list() == texts


def test_no_escape_code_goes_down_a_pipe():
    reader, writer = os.pipe()
    with os.fdopen(writer, "wb") as pipe:
        write_csv([pl.DataFrame({"text": ["a\x1b[2J\x9b2J"]})], pipe)
    with os.fdopen(reader, encoding="utf-8") as pipe:
        assert pipe.read() == "text\na\ufffd[2J\ufffd2J\n"


def test_refusals(cli, run_file):
    assert ".parquet" in cli("export", run_file, "posts", "-o", "a.xls").error()
    assert "absent/a.csv" in cli("export", run_file, "posts", "-o", "absent/a.csv").error()
    assert "timeline" in cli("export", run_file, "tales").error(status=2)
    run_file.rename("run.csv")
    shutil.copy("run.csv", "other.csv")
    assert "is a run" in cli("export", "run.csv", "posts", "-o", "other.csv").error()
    assert "the run itself" in cli("export", "run.csv", "posts", "-o", "run.csv").error()
