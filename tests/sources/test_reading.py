import gzip
import subprocess
import sys
from pathlib import Path

import pytest

from topictide.errors import TopictideError
from topictide.records import UNDATED, Post, kind_of_reason
from topictide.sources import InputOptions, read_posts

TABLE = "date,text\n2024-03-01,a\n"
PACKED = gzip.compress(TABLE.encode())
CORPORA = Path(__file__).parents[3] / "shared" / "corpora"

REFUSALS = {
    "is empty": "\n \n",
    "has no records": "date,text\n,\n",
    "name it with --text-field; the columns are 'date', 'words'": "Title\ndate;words\n2024;a\n",
    "the columns are 'words', 'seen'": '{"words": "a"}\n{"seen": 1}',
    "no readable record (row 1: not valid JSON": "{'text': 'a'}",
    "has no header row": "2024-03-01,a\n2024-03-02,b\n",
    "cut short": PACKED[:-9],
    "corrupt": PACKED[:12] + b"\xff" * 9 + PACKED[21:],
    "workbook or zip archive is damaged": b"PK\x03\x04\x14\0",
    "compressed twice": gzip.compress(PACKED),
    "is a tar archive": b"a.csv".ljust(257, b"\0") + b"ustar",
    "is a web page": "<!DOCTYPE html><html>Not found",
    "Parquet data can't be read": b"PAR1\x15\x04" + bytes(50),
    "is damaged, or has a password": "%PDF-1.7",
    "'direct_messages' part of a Twitter archive": "window.YTD.direct_messages.part0 = []",
    "is not a text file": bytes(range(256)),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(refusal, tmp_path, cause):
    message = refusal(REFUSALS[cause])
    assert message.startswith(f"{tmp_path / 'input'}: ")
    assert cause in message


@pytest.mark.parametrize("content", [TABLE, '{"date": 2024, "text": "a"}\n' * 1001], ids=len)
@pytest.mark.parametrize("role", ["text", "time", "id", "keep"])
def test_a_named_field_must_exist(refusal, content, role):
    option = {f"{role}_field": ("text.x",) if role == "keep" else "text.x"}
    expected = f"no column 'text.x' for --{role}-field; the columns are 'date', 'text'"
    assert refusal(content, **option).endswith(expected)


@pytest.mark.parametrize("opening", [TABLE + "2024,", '{"text": "', '[{"text": "'])
def test_a_record_past_the_limit_is_refused(refusal, opening):
    assert "limit of 16,000,000 characters" in refusal(opening + "a" * 17_000_000)


def test_paths_are_checked_first_and_named_as_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(TABLE)
    with pytest.raises(TopictideError, match=r"^b\.csv: no such file$"):
        read_posts(["a.csv", "b.csv"], InputOptions())
    (post,) = read_posts(["./a.csv", Path("a.csv")], InputOptions())
    assert post.source == "./a.csv"


def test_a_file_without_permission(refusal, monkeypatch):
    def denied(path, mode):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "open", denied)
    assert refusal(Path(__file__)).endswith("can't be read: Permission denied")


def test_other_sources_and_formats_are_refused(refusal):
    assert "a list of dicts" in refusal({"text": ["a"]})
    assert "use one of csv, tsv, jsonl, json" in refusal(TABLE, format="xml")
    assert "use strptime codes" in refusal(TABLE, time_format="%Q")


def test_importing_loads_no_heavy_library():
    code = "import sys, topictide.sources; print(*{'numpy', 'pandas', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.skipif(not CORPORA.is_dir(), reason="needs the corpora")
@pytest.mark.parametrize(
    ("name", "count"), [("airline_raw.csv.gz", 14_640), ("crisis_mix.jsonl.gz", 27_647)]
)
def test_real_files_need_no_option(read, name, count):
    assert [type(item) for item in read(CORPORA / name)] == [Post] * count


@pytest.mark.parametrize("content", ["label,text\ngood,a\n", '{"text": "a", "time": "?"}'])
def test_undated_input_needs_no_time(read, content):
    assert [(post.text, post.time) for post in read(content, undated=True)] == [("a", UNDATED)]


def test_reasons_are_counted_by_kind_without_their_cells(read):
    times = ["call Ann", "changed my mind", "", "2999-01-01", 0, "1.5392E+12"]
    items = read([*({"time": time, "text": "a"} for time in times), 5])
    assert [kind_of_reason(item.reason) for item in items] == [
        *["unreadable time"] * 2,
        "no time",
        "time in the future",
        "placeholder time",
        "unreadable time",
        "unreadable record",
    ]
