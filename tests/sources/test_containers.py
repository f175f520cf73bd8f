import bz2
import datetime as dt
import gzip
import io
import json
import lzma
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest

from topictide.sources.formats.unpacking import zstd

ROWS = [
    {"id": "1234567890123456789", "time": "2024-03-01T10:00:00Z", "text": "Überflutung\nam Fluß"},
    {"id": "1234567890123456788", "time": "2024-03-01T11:00:00Z", "text": "=boats"},
]
READ = [(row["id"], 1709287200_000000 + n * 3600_000000, row["text"]) for n, row in enumerate(ROWS)]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS).encode()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(file)
    return file.getvalue()


def parquet():
    file = io.BytesIO()
    columns = pl.col("id").cast(int), pl.col("time").str.to_datetime(time_zone="UTC"), "text"
    pl.DataFrame(ROWS).select(columns).write_parquet(file)
    return file.getvalue()


def long_zstd(data):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return packer.compress(data) + packer.flush()


def summary(posts):
    return [(post.id, post.time, post.text) for post in posts]


CONTAINERS = {
    "jsonl": LINES,
    "json": json.dumps(ROWS).encode(),
    "csv": pl.DataFrame(ROWS).write_csv().encode(),
    "xlsx": workbook(posts=[list(ROWS[0]), *(list(row.values()) for row in ROWS)]),
    "parquet": parquet(),
}
PACKERS = [bytes, gzip.compress, bz2.compress, lzma.compress, zstd.compress, long_zstd]


@pytest.mark.parametrize("pack", PACKERS)
@pytest.mark.parametrize("name", CONTAINERS)
def test_every_container_in_every_compression(read, name, pack):
    assert summary(read(pack(CONTAINERS[name]))) == READ


@pytest.mark.parametrize("name", CONTAINERS)
def test_standard_input(cli, monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CONTAINERS[name])))
    lines = cli("read", "-").out.splitlines()
    assert [json.loads(line)["id"] for line in lines] == [row["id"] for row in ROWS]


@pytest.mark.parametrize("pack", PACKERS[1:])
def test_joined_archives_are_read_and_cut_ones_refused(read, refusal, pack):
    assert summary(read(pack(LINES) + pack(LINES))) == READ * 2
    assert "cut short" in refusal(pack(LINES)[:-12])


def test_a_workbook_as_people_keep_it(read, caplog):
    posts = [
        ["Survey of the valley"],
        [],
        [None, "Post ID", "Created At", "Text"],
        [None, 7, dt.datetime(2024, 3, 1, 10), "first_x000D_\nline"],
        [],
        [None, 8.0, "2024-03-01 11:00", 2024],
        [None, 5.70306133677760e17, 45352.5, None, "a note"],
    ]
    april = [posts[2], posts[3], [None, 9, "2024-04-01", "later"]]
    log = [["date", "comment"], ["2024-05-01", "checked"]]
    read_posts = read(workbook(notes=[["Made in March"]], posts=posts, april=april, log=log))
    assert summary(read_posts[:2]) == [("7", READ[0][1], "first\nline"), ("8", READ[1][1], "2024")]
    assert (read_posts[2].row, read_posts[2].text) == (7, "")
    repeated, later = read_posts[3:]
    assert (repeated.reason, later.text, later.row) == (
        "repeats a row of an earlier sheet",
        "later",
        10,
    )
    assert "the sheet 'log' is not read" in caplog.text


def test_a_workbook_without_the_columns(refusal):
    assert "the columns are 'date', 'words'" in refusal(
        workbook(a=[["x"], ["date", "words"], [2024, 1]])
    )
    assert "is empty" in refusal(workbook(a=[]))


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_a_folder(read, refusal, tmp_path, caplog):
    files = {"b/day.txt": LINES, "a.csv.gz": gzip.compress(CONTAINERS["csv"]), "quiet.jsonl": b""}
    others = {"README.md": b"# Notes\n", ".hidden.csv": b"?", "~$a.xlsx": b"?", "a.tide-lock": b""}
    write_files(tmp_path, files | others)
    assert [Path(post.source).name for post in read(tmp_path)] == ["a.csv.gz"] * 2 + ["day.txt"] * 2
    assert all(name in caplog.text for name in ("README.md", "quiet.jsonl", ".hidden", "~$a"))
    write_files(tmp_path, {"c.csv": b"date,words\n2024,a\n", "notes/README.md": b"# Notes\n"})
    *posts, skipped = read(tmp_path)
    assert (len(posts), Path(skipped.source).name) == (4, "c.csv")
    assert skipped.reason.startswith("unreadable file: no text column")
    assert "no file in it holds posts" in refusal(tmp_path / "notes")


def test_of_a_twitter_archive_only_the_tweets_are_read(read, tmp_path, caplog):
    def tweets(id):
        time = "Fri Mar 01 10:00:00 +0000 2024"
        tweet = {
            "id_str": id,
            "created_at": time,
            "full_text": "a &amp; b",
            "entities": {"urls": []},
        }
        return f"window.YTD.tweets.part0 = {json.dumps([{'tweet': tweet}], indent=2)}".encode()

    files = {
        "data/tweets.js": tweets("1"),
        "data/tweets-part1.js": tweets("2"),
        "data/account.js": b'window.YTD.account.part0 = [{"account": {"username" : "ferry"}}]',
        "data/direct-messages.js": LINES,
        "Your archive.html": b"<html>",
    }
    write_files(tmp_path, files)
    posts = sorted((post.id, post.author, post.text) for post in read(tmp_path))
    assert posts == [("1", "ferry", "a & b"), ("2", "ferry", "a & b")]
    assert "account.js" in caplog.text and "tweets" not in caplog.text.replace(str(tmp_path), "")


def test_a_parquet_cell_past_the_limit(refusal):
    file = io.BytesIO()
    pl.DataFrame({"time": ["2024-03-01"], "text": ["a" * 17_000_000]}).write_parquet(file)
    assert "row 1 is longer than the limit" in refusal(file.getvalue())


def swollen_workbook():
    file = io.BytesIO(CONTAINERS["xlsx"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 70_000_000)
    return file.getvalue()


EXCESSES = {
    "gzip": (
        lambda: gzip.compress(b"date,text" + b"\n" * 10**7) * 500,
        "limit of 500 times its size",
    ),
    "zstd": (lambda: zstd.compress(LINES * 10**5) * 500, "limit of 500 times its size"),
    "xlsx": (swollen_workbook, "limit of 500 times its size"),
    "record": (lambda: b'{"text": "' + b"a" * 40_000_000, "limit of 16,000,000 characters"),
    "nesting": (lambda: b'{"text": ' + b"[" * 10**6, "more than 100 levels"),
    "tags": (lambda: b"<rss><item><title>" + b"<b>" * 10**6, "limit of 50,000 tags"),
    "entity": (lambda: b'<!DOCTYPE rss [<!ENTITY a "' + b"a" * 99 + b'">]><rss>', "XML entity"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps the memory of a process")
@pytest.mark.parametrize("name", EXCESSES)
def test_past_a_limit_the_refusal_needs_little_memory(tmp_path, name):
    make, cause = EXCESSES[name]
    (tmp_path / "input").write_bytes(make())
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))\n"
        "from topictide.cli import main; main()"
    )
    ended = subprocess.run(
        [sys.executable, "-c", script, "read", tmp_path / "input"],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    [line] = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert cause in line
