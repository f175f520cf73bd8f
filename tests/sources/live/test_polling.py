"""Against feeds on 127.0.0.1 that repeat entries, fail, and send rubbish."""

import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tests.sources.live.conftest import wait_until
from tests.sources.records import rss


def item(number, day):
    return number, f"river flood {number}", f"{day:02} Mar 2021 10:00:00 GMT"


class Handler(BaseHTTPRequestHandler):
    """Gives a path's answers in turn, and the last for ever: a status, a text, or a hang-up."""

    def do_GET(self):
        answers = self.server.answers[self.path]
        answer = answers.pop(0) if len(answers) > 1 else answers[0]
        if answer is None:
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
