"""Pages from a server on 127.0.0.1, which gets every request whatever its address."""

import asyncio
import gzip
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

import topictide
from tests import invented
from topictide.pipeline.previews import fetch, opengraph

ARTICLE = b"""<title>Site</title><meta property="og:title" content="Levee &amp;\x1b
    bridge"><meta property="og:image" content="../i.png">"""
PREVIEW = "Levee & bridge", "http://news.test/i.png"
PAGES = {
    "/news/a": (200, {}, ARTICLE),
    "/short": (301, {"Location": "/news/a"}, b""),
    "/latin": (200, {"Content-Type": "text/html; charset=cp1252"}, b"<title>Caf\xe9</title>"),
    "/declared": (200, {}, b"<meta charset=cp1252><title>Caf\xe9</title>"),
    "/unknown": (200, {"Content-Type": "text/html; charset=none"}, b"<title>Cafe</title>"),
    "/script": (200, {}, b'<title>Cafe</title><meta property=og:image content="javascript:x">'),
    "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(ARTICLE + b" " * 3_000_000)),
    "/endless": (200, {}, ARTICLE),
    "/photo": (200, {"Content-Type": "image/png"}, b""),
    "/broken": (200, {"Content-Encoding": "gzip"}, ARTICLE),
    "/pdf": (200, {"Content-Type": "application/pdf"}, b""),
    "/bare": (200, {}, b"<p>Hello"),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        with suppress(OSError):
            self.answer()

    def answer(self):
        if self.path == "/hangup":
            return
        if self.path == "/drip":
            self.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
            while not self.server.closing.wait(0.02):
                self.wfile.write(b"x")
        if self.path.startswith("/together"):
            self.server.both.wait()
        status, headers, body = PAGES.get(self.path.removeprefix("/together"), (404, {}, b""))
        self.send_response(status)
        for header in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)
        while self.path == "/endless":
            self.wfile.write(b"<div>" * 10_000)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    class ToTheServer(httpx.AsyncHTTPTransport):
        async def handle_async_request(self, request):
            request.url = request.url.copy_with(host="127.0.0.1", port=server.server_port)
            return await super().handle_async_request(request)

    async def resolve(host):
        if host != "news.test":
            raise socket.gaierror
        return ["11.22.33.44"]

    monkeypatch.setattr(
        fetch, "internet", lambda: fetch.Network(resolve, ToTheServer(verify=False))
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.closing, server.both = (
            [],
            threading.Event(),
            threading.Barrier(2, timeout=30),
        )
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


def page(path):
    async def read():
        network = fetch.internet()
        async with network.transport:
            return await fetch.page(f"http://news.test{path}", network)

    return asyncio.run(read())


@pytest.mark.parametrize(
    ("path", "preview"),
    [
        *[(path, PREVIEW) for path in ("/news/a", "/short", "/packed", "/endless")],
        *[(path, ("Café", None)) for path in ("/latin", "/declared")],
        *[(path, ("Cafe", None)) for path in ("/unknown", "/script")],
        ("/photo", (None, "http://news.test/photo")),
    ],
)
def test_a_page_gives_its_title_and_image(server, path, preview):
    found = page(path)
    assert opengraph.preview(found) == preview
    assert len(found.content or b"") <= fetch.MAX_BYTES


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/gone", "HTTP 404"),
        ("/pdf", "not an HTML page"),
        ("/bare", "no title"),
        ("/broken", "could not be read"),
        ("/hangup", "could not be read"),
    ],
)
def test_a_page_that_gives_nothing_says_why(server, path, reason):
    with pytest.raises(fetch.Unreadable, match=reason):
        opengraph.preview(page(path))


def test_the_time_limit_covers_headers_that_never_end(server, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_SECONDS", 0.2)
    with pytest.raises(fetch.Unreadable, match="took over"):
        page("/drip")


def test_the_command_reads_pages_side_by_side_and_only_once(server, cli):
    links = {
        "flood": "http://news.test/together/news/a",
        "comet": "http://news.test/together/gone",
        "strike": "http://other.test/docks",
    }
    posts = invented.posts(dict.fromkeys(links, (0, 1)))
    posts = [post | {"text": f"{post['text']} {links[post['label']]}"} for post in posts]
    run = topictide.track(posts, "r.tide", slot="1d", workers=1)
    timeline = run.timeline()
    assert "levee" in cli("export", "r.tide", "snow").out
    assert server.asked == []

    first = cli("previews", "r.tide")
    assert (first.status, first.err[:37]) == (0, "Read 1 page; 2 failed, 0 tried before")
    assert run.previews().rows() == [
        (links["comet"], None, None, "HTTP 404"),
        (links["flood"], "Levee & bridge", "http://news.test/together/i.png", None),
        (links["strike"], None, None, "unknown host"),
    ]
    assert run.timeline().equals(timeline)
    assert "Linked page: Levee & bridge" in cli("show", "r.tide").out

    assert "3 tried before" in cli("previews", "r.tide").err
    assert len(server.asked) == 2
    server.both = threading.Barrier(1)
    assert "2 failed, 1 tried before" in cli("previews", "r.tide", "--retry").err
    assert server.asked[2:] == ["/together/gone"]


def test_a_missing_run(cli):
    assert "no such run" in cli("previews", "nowhere/r.tide").error()
