"""Against feeds on 127.0.0.1 that repeat entries, fail, and send rubbish."""

import gzip
import time
import tracemalloc
import zlib
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.sources.live.conftest import wait_until
from tests.sources.records import rss
from topictide.sources.formats import feeds
from topictide.sources.live import reader, web


def item(number, day):
    return number, f"river flood {number}", f"{day:02} Mar 2021 10:00:00 GMT"


class Handler(BaseHTTPRequestHandler):
    """Gives a path's answers in turn, and the last for ever: a status, a text, or a hang-up.

    A tuple is a status, headers and bytes.
    """

    def do_GET(self):
        answers = self.server.answers[self.path]
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer is None:
            return
        if isinstance(answer, tuple):
            self.server.statuses.append(answer[0])
            self.send_response(answer[0])
            for header in answer[1].items():
                self.send_header(*header)
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(answer[2])
            return
        body = str(answer).encode()
        tag = f'"{zlib.crc32(body)}"'
        status = 304 if self.headers["If-None-Match"] == tag else 200
        self.server.statuses.append(answer if isinstance(answer, int) else status)
        self.send_response(self.server.statuses[-1])
        self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(b"" if status == 304 else body)

    def log_message(self, *args):
        pass


@pytest.fixture
def site():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.answers, server.statuses = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def test_feeds_that_repeat_fail_and_recover(watcher, site, caplog):
    first, later = rss(item(1, 3), item(2, 1)), rss(item(3, 4), item(1, 3))
    site.answers["/a"] = [first, 500, None, "<html>Sorry</html>", later]
    site.answers["/b"] = [rss(item(1, 2), link="https://example.net/")]
    with watcher.following(f"{site.url}/a", f"{site.url}/b"):
        watcher.wait_for(4)
    assert watcher.run.posts()["id"].to_list() == ["2", "1", "1", "3"]
    assert (watcher.account.read, watcher.account.late) == (4, 0)
    assert watcher.run.settings.grace == "1h"
    assert [message.split()[-2] for message in caplog.messages] == ["0.05", "0.1", "0.2"]

    site.statuses.clear()
    with watcher.following(f"{site.url}/a", f"{site.url}/b"):
        wait_until(lambda: len(site.statuses) >= 2)
    assert (set(site.statuses), watcher.account.read) == ({304}, 0)


def test_an_entry_without_a_date_or_an_id_is_stored_once(watcher, site):
    for count in (1, 2):
        site.answers["/a"] = [rss(*(("", f"flood {number}", "") for number in range(count)))]
        with watcher.following(f"{site.url}/a"):
            watcher.wait_for(count)
    assert watcher.run.posts()["title"].to_list() == ["flood 0", "flood 1"]


CYRILLIC = rss((1, "Паводок", "01 Mar 2021 10:00:00 GMT"))
PLAIN = rss(item(1, 1)).encode()


@pytest.mark.parametrize(
    ("charset", "encoding", "declared"),
    [
        ("windows-1251", "cp1251", ""),
        ("koi8-r", "koi8-r", '<?xml version="1.0" encoding="windows-1251"?>'),
        ("iso-8859-1", "utf-8", ""),
        ("iso-8859-1", "utf-16", ""),
        ("nonsense", "cp1251", '<?xml version="1.0" encoding="windows-1251"?>'),
    ],
)
def test_the_charset_of_the_header(watcher, site, charset, encoding, declared):
    headers = {"Content-Type": f"application/rss+xml; charset={charset}"}
    site.answers["/a"] = [(200, headers, (declared + CYRILLIC).encode(encoding))]
    with watcher.following(f"{site.url}/a"):
        watcher.wait_for(1)
    assert watcher.run.posts()["title"].to_list() == ["Паводок"]


def test_an_entry_dated_ahead_is_read_when_due_though_the_feed_stays(watcher, site, monkeypatch):
    ahead = (2, "dam", formatdate(time.time() + 3600))
    site.answers["/a"] = [rss(item(1, 1), ahead)]
    with watcher.following(f"{site.url}/a"):
        watcher.wait_for(1)
        wait_until(lambda: 304 in site.statuses)
    assert site.statuses.count(200) == 1

    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 3001)
    monkeypatch.setattr(reader, "_MINUTES_AHEAD", 61)
    with watcher.following(f"{site.url}/a"):
        watcher.wait_for(2)
        wait_until(lambda: site.statuses[-1] == 304)
    assert site.statuses.count(200) == 2


def test_links_start_from_the_final_address_and_hold_no_password(watcher, site):
    entry = "<title>dam</title><link>dam.html</link><pubDate>01 Mar 2021 10:00 GMT</pubDate>"
    site.answers["/a"] = [(301, {"Location": "/news/b"}, b"")]
    site.answers["/news/b"] = [f'<rss version="2.0"><channel><item>{entry}</item></channel></rss>']
    with watcher.following(site.url.replace("//", "//me:secret@") + "/a"):
        watcher.wait_for(1)
    assert watcher.run.posts()["links"].to_list() == [[f"{site.url}/news/dam.html"]]
    assert b"secret" not in watcher.path.read_bytes()


@pytest.mark.parametrize(
    ("encoding", "packed"),
    [
        ("gzip, gzip", gzip.compress(gzip.compress(PLAIN))),
        ("Deflate", zlib.compress(PLAIN)),
        ("deflate", zlib.compress(PLAIN, wbits=-15)),
        ("none", PLAIN),
    ],
    ids=range(4),
)
def test_a_packed_feed(encoding, packed):
    body = web.Body({"content-encoding": encoding}, len(PLAIN))
    body.add(packed)
    assert (body.unpacked(), body.is_cut) == (PLAIN, False)


@pytest.mark.parametrize("status", [200, 302])
def test_a_feed_that_unpacks_past_the_limit(watcher, site, caplog, monkeypatch, status):
    monkeypatch.setattr(feeds, "MAX_FEED_BYTES", 100_000)
    packed = gzip.compress(gzip.compress(bytes(50_000_000), 1))
    site.answers["/a"] = [(status, {"Content-Encoding": "gzip, gzip", "Location": "/a"}, packed)]
    tracemalloc.start()
    try:
        with watcher.following(f"{site.url}/a"):
            wait_until(lambda: caplog.messages)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert ("longer than the limit" if status == 200 else "redirects") in caplog.messages[0]
    assert peak < 25_000_000


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured_across_restarts(watcher, site, caplog, as_date):
    asked = formatdate(time.time() + 900, usegmt=True) if as_date else "900"
    site.answers |= {"/a": [(429, {"Retry-After": asked}, b"")], "/b": [rss(item(1, 1))]}
    for _ in range(2):
        with watcher.following(f"{site.url}/a", f"{site.url}/b"):
            watcher.wait_for(1)
            enough = len(site.statuses) + 4
            wait_until(lambda enough=enough: len(site.statuses) > enough)
    assert site.statuses.count(429) == 1
    assert [700 < float(message.split()[-2]) <= 900 for message in caplog.messages] == [True] * 2


@pytest.mark.parametrize(
    ("header", "seconds"),
    [("120", 120), ("9" * 400, 86_400), ("-5", 0), ("soon", 0), ("1 Jan 2001 00:00 GMT", 0)],
    ids=range(5),
)
def test_odd_pauses(header, seconds):
    assert web.asked_to_wait(header) == seconds


def test_a_feed_that_is_gone_is_left_and_the_last_ends_the_watch(cli, watcher, site):
    site.answers |= {"/a": [410], "/b": [rss(item(1, 1)), 500, 410]}
    outcome = cli("watch", f"{site.url}/a", f"{site.url}/b", "-o", watcher.path, "--interval", 0.01)
    assert (outcome.status, site.statuses) == (1, [410, 200, 500, 410])
    assert outcome.err.count("gone for good") == 2
    assert "no feed is left" in outcome.err.splitlines()[-1]
    assert watcher.run.slots()["posts"].to_list() == [1]
