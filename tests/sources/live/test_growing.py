"""A watched file that is edited, truncated and rotated loses no row."""

import gzip
import json
import os
import shutil
import zlib
from contextlib import contextmanager
from threading import Event, Lock

import pytest

from tests import invented
from tests.sources.live.conftest import wait_until
from tests.sources.live.test_lines import append
from topictide.sources import InputOptions
from topictide.sources.live import Context, lines, tail
from topictide.sources.live.arrivals import cursor_key
from topictide.store.database import Database

pytestmark = pytest.mark.skipif(os.name != "posix", reason="renames open files")

POSTS = [invented.post(f"river flood {'x' * 200}", n / 1000, f"{n:03}") for n in range(800)]
LINES = [json.dumps(post) + "\n" for post in POSTS]
HEADER, ROWS = "id,time,text\n", [",".join(post.values()) + "\n" for post in POSTS]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "posts.log"


@pytest.fixture(params=["while down", "between two looks"])
def around(request, watcher, path, monkeypatch):
    """Watch until `before` rows are stored, let the test change the file, and wait for `after`."""
    turn, blocks = Lock(), tail.Tail._read

    def read(*args):
        with turn:
            return blocks(*args)

    monkeypatch.setattr(tail.Tail, "_read", read)

    @contextmanager
    def around(before, after):
        with watcher.following(path):
            watcher.wait_for(before)
            if request.param == "between two looks":
                with turn:
                    yield
                watcher.wait_for(after)
        if request.param == "while down":
            yield
            with watcher.following(path):
                watcher.wait_for(after)
        assert watcher.run.posts()["id"].to_list() == [post["id"] for post in POSTS[:after]]
        assert watcher.run.skipped().is_empty()

    return around


def test_rows_deleted_far_down(around, path, caplog):
    append(path, *LINES[:600])
    with around(600, 750):
        path.write_text("".join(LINES[:450] + LINES[550:750]))
    assert "replaced or rewritten" in caplog.text


def test_a_row_replaced_by_one_of_its_length(around, path):
    append(path, *LINES[:600])
    with around(600, 601):
        path.write_text("".join([*LINES[:300], LINES[600], *LINES[301:600]]))


@pytest.mark.parametrize("header", ["", HEADER, f"Valley log\n{HEADER}"], ids=range(3))
def test_a_truncated_table(around, watcher, path, header):
    append(path, HEADER, *ROWS[:50])
    with around(50, 120):
        path.write_text("".join([header, *ROWS[50:120]]))
    append(path, ROWS[120])
    with watcher.following(path):
        watcher.wait_for(121)
    assert watcher.account.read == 1
    assert watcher.run.posts()["row"][-1] == 71 + header.count("\n")


@pytest.mark.parametrize("move", [shutil.move, shutil.copy])
@pytest.mark.parametrize("names", [(".2", ".1"), ("-20210301", "-20210302")])
def test_two_quick_rotations(around, path, move, names, caplog):
    path.with_name("posts.log.3").write_text(LINES[700])
    os.utime(path.with_name("posts.log.3"), (0, 0))
    append(path, *LINES[:5])
    with around(5, 20):
        append(path, *LINES[5:10])
        for name, start in zip(names, (10, 15), strict=True):
            move(path, f"{path}{name}")
            path.write_text("".join(LINES[start : start + 5]))
        path.with_name("posts-other.log").write_text(LINES[701])
    assert "left it unread" not in caplog.text


@pytest.mark.parametrize("around", ["between two looks"], indirect=True)
def test_the_names_of_a_rotation_are_learnt(around, path):
    append(path, *LINES[:5])
    with around(5, 15):
        for number, start in (1, 5), (2, 10):
            path.rename(path.with_name(f"old-{number}"))
            append(path, *LINES[start : start + 5])


def test_a_packed_rotation_is_named(around, path, caplog):
    append(path, *LINES[:5])
    with around(5, 10):
        path.with_name("posts.log.1.gz").write_bytes(gzip.compress(LINES[700].encode()))
        path.write_text("".join(LINES[5:10]))
    assert "posts.log.1.gz: may hold rows" in caplog.text


def test_a_link_that_is_pointed_at_a_new_file(around, path):
    append(path.with_name("monday"), *LINES[:5])
    path.symlink_to("monday")
    with around(5, 10):
        append(path.with_name("tuesday"), *LINES[5:10])
        path.unlink()
        path.symlink_to("tuesday")


@pytest.mark.parametrize(("rows", "read_again"), [(5, 0), (600, 600)])
def test_a_cursor_of_the_first_release(watcher, path, rows, read_again):
    """It holds only if its checksum covers all that had been read."""
    append(path, *LINES[:rows])
    with watcher.following(path):
        watcher.wait_for(rows)
    head, database = path.read_bytes()[: tail.BLOCK_BYTES], Database(watcher.path)
    with database.locked(), database.writing() as session:
        cursor = [rows, len(head), zlib.crc32(head)]
        session.meta.put("cursors", {cursor_key(str(path.resolve())): cursor})
    append(path, LINES[rows])
    with watcher.following(path):
        watcher.wait_for(rows + 1)
    assert (watcher.account.stored, watcher.account.already_stored) == (1, read_again)


def test_a_cursor_between_two_records_of_one_line(path):
    def first_after(cursors):
        return next(lines.source(str(path))(Context(InputOptions(), cursors, Event())))

    append(path, LINES[0].strip(), LINES[1])
    assert first_after(first_after({}).cursors).items[0].id == "001"


def test_rows_without_any_header_are_not_passed_over_in_silence(watcher, path, caplog):
    append(path, *ROWS[:3])
    with watcher.following(path):
        wait_until(lambda: "no whole record" in caplog.text)


@pytest.mark.parametrize("is_rewritten", [True, False], ids=["rewritten", "truncated"])
def test_a_half_read_row_of_an_overwritten_table_is_no_post(path, is_rewritten):
    path.write_text(HEADER + ROWS[0] + ROWS[1][:-100])
    arrivals = lines.source(str(path))(Context(InputOptions(), {}, Event()))
    assert next(arrivals).items[0].id == "000"
    path.write_text(HEADER + ROWS[1] * is_rewritten + ROWS[2])
    (cut,), (after,) = next(arrivals).items, next(arrivals).items
    assert (cut.row, cut.reason) == (3, "the file was overwritten before the row's end was read")
    assert (after.id, after.text) == ("001" if is_rewritten else "002", POSTS[1]["text"])
