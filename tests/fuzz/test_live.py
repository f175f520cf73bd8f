"""Whatever a live source or a linked page sends, it is stored, skipped or refused in a line."""

import gzip
import json
import zlib
from contextlib import suppress
from threading import Event

import httpx
import pytest

from tests.fuzz.mutating import MARKS, hunt
from tests.sources import records
from topictide.pipeline.previews import opengraph
from topictide.pipeline.previews.fetch import Page, Unreadable
from topictide.sources import InputOptions
from topictide.sources.faults import InputError
from topictide.sources.live import Context, jetstream, polling
from topictide.sources.live.reader import Layout, LiveReader

pytestmark = MARKS

HEADER = ["id,time,text"]
LINES = [
    *(json.dumps(record) for record in records.ALL),
    records.EVENT_STREAM,
    'id,time,text\n1,2021-03-01 10:00,"river\nflood"\n2,1614592800,dam\n',
    "\ufeffValley log\r\nDate;Text;Author\r\n25/03/2021 10:00;river;ann\r\n",
    "time\ttitle\ttext\nMar 1, 2021 2:02 PM EST\tDam\t<p>It holds</p>\n",
    "3,2021-03-01T10:00:00+01:00,no header\n",
]
RSS = records.rss((1, "Паводок &amp; dam", "Mon, 01 Mar 2021 10:00:00 GMT"), (2, "levee", ""))
ATOM = """<?xml version="1.0" encoding="utf-8"?><feed xmlns="http://www.w3.org/2005/Atom"
xmlns:media="http://search.yahoo.com/mrss/"><title>Valley</title><link href="/"/><entry><id>a</id>
<title type="html">Dam &lt;b&gt;holds</title><link href="dam.html"/><category term="flood"/>
<author><name>Ann</name></author><updated>2021-03-01T10:00:00Z</updated><media:content url="a.jpg"/>
<content type="xhtml"><div><img src="b.jpg"/>Boats</div></content></entry></feed>"""
PAGE = """<html><meta charset="utf-8"><title>Dam</title><meta property="og:title" content="Boats">
<meta name="twitter:image" content="//127.0.0.1:1/a.jpg?b=%20"></html>"""
ANSWERS = [
    f'200\ncontent-type: text/xml; charset=koi8-r\netag: "a"\n\n{RSS}',
    f"200\ncontent-encoding: gzip, deflate\n\n{ATOM}",
    f"200\nlast-modified: Mon, 01 Mar 2021 10:00:00 GMT\n\n{ATOM}",
    "429\nretry-after: Mon, 01 Mar 2021 10:00:00 +0100\n\n",
    "503\nretry-after: 120\n\n",
    "301\nlocation: http://127.0.0.1:1/news/b?c=d\n\n",
]


def test_lines(store):
    def use(case, chance):
        cut, options = chance.randint(0, len(case)), InputOptions()
        layout = Layout(options, "a", chance.choice([None, None, [], HEADER]))
        reader = LiveReader(options, "a")
        with suppress(InputError):
            found = layout.records(filter(None, [case[:cut], case[cut:]]))
            store([item for record in found for item in reader.read(record)], layout.header)

    hunt([line.encode() for line in LINES], use)


def test_jetstream(store, monkeypatch):
    def use(case, _):
        def messages(address, context):
            yield case
            context.stop.set()

        context = Context(InputOptions(), {}, Event())
        with monkeypatch.context() as patch:  # or a long hunt keeps every case alive
            patch.setattr(jetstream, "_messages", messages)
            patch.setattr(context.stop, "wait", lambda _: pytest.fail("it dropped the link"))
            arrivals = list(jetstream.follow("ws://127.0.0.1:1/subscribe", context))
        items = [item for arrival in arrivals for item in arrival.items]
        store(items, [arrival.cursors for arrival in arrivals])

    hunt([json.dumps(event).encode() for event in (records.JETSTREAM, records.JETSTREAM_V2)], use)


def test_feeds(store):
    def use(case, _):
        head, _, body = case.partition(b"\n\n")
        status, *lines = head.split(b"\n")
        headers = [tuple(line.split(b": ", 1)) for line in lines if b": " in line]
        body = zlib.compress(gzip.compress(body)) if b"deflate" in head else body
        code = int(status) if len(status) == 3 and status.isdigit() else 200

        def answer(request):
            if {"if-none-match", "if-modified-since"} & set(request.headers):
                return httpx.Response(304, stream=httpx.ByteStream(b""))
            return httpx.Response(code, headers=headers, stream=httpx.ByteStream(body))

        feed = polling._Feed("http://127.0.0.1:1/a", Context(InputOptions(), {}, Event()))
        with httpx.Client(transport=httpx.MockTransport(answer)) as client:
            store(feed.poll(client, 1), feed.cursor)
            if feed.cursor:
                store(feed.poll(client, 1), feed.cursor)

    hunt([answer.encode() for answer in ANSWERS], use)


def test_linked_pages():
    def use(case, chance):
        with suppress(Unreadable):
            charset = chance.choice([None, "utf-16", "cp1251", "nonsense"])
            page = Page(url="http://127.0.0.1:1/a", content=case, charset=charset)
            json.dumps(opengraph.preview(page), ensure_ascii=False).encode()

    hunt([PAGE.encode()], use)
