"""Against a server on 127.0.0.1 that replays posts, drops the connection and sends rubbish."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import islice
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

import topictide
from tests import invented
from tests.compare import assert_same_results
from tests.sources.live.conftest import wait_until
from tests.sources.records import COMMIT, JETSTREAM
from topictide.sources.live.arrivals import pauses

EVENTS = [
    JETSTREAM
    | {
        "time_us": int(datetime.fromisoformat(post["time"]).timestamp()) * 10**6,
        "commit": COMMIT | {"rkey": post["id"], "record": {"text": post["text"]}},
    }
    for post in invented.posts(per_day=10)
]
RUBBISH = [
    "not JSON",
    b"\xff\xfe\x00",
    "[" * 5000,
    json.dumps({"did": "a", "kind": "identity", "time_us": 7}),
    json.dumps(EVENTS[0] | {"time_us": 4 * 10**15}),
]


class Server:
    """Replays `events` from the cursor. Its first connections are cut after a few of them."""

    def __init__(self, events, drops=0, refusals=()):
        self.events, self.queries = events, []
        self._drops, self._refusals = drops, list(refusals)

    def refuse(self, connection, request):
        return connection.respond(self._refusals.pop(), "") if self._refusals else None

    def replay(self, connection):
        self.queries.append(parse_qs(urlsplit(connection.request.path).query))
        cursor = int(self.queries[-1].get("cursor", [0])[0])
        events = (json.dumps(event) for event in self.events if event["time_us"] >= cursor)
        is_cut = len(self.queries) <= self._drops
        with suppress(ConnectionClosed):
            for message in [*islice(events, 40), *RUBBISH] if is_cut else events:
                connection.send(message)
            if is_cut:
                connection.socket.shutdown(socket.SHUT_RDWR)
            connection.recv()

    @contextmanager
    def running(self):
        with serve(self.replay, "127.0.0.1", 0, process_request=self.refuse) as server:
            Thread(target=server.serve_forever, daemon=True).start()
            yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/subscribe"


@pytest.fixture(scope="module")
def unbroken():
    return topictide.track(EVENTS, slot="1d", workers=1)


def test_drops_refusals_and_rubbish_lose_and_repeat_nothing(watcher, unbroken, caplog):
    server = Server(EVENTS, drops=3, refusals=[503, 429])
    with server.running() as url, watcher.following(url):
        watcher.wait_for(len(EVENTS))
    assert_same_results(watcher.run, unbroken)
    account = watcher.account
    assert (account.stored, account.late) == (len(EVENTS), 0)
    assert account.skipped == len(watcher.run.skipped()) >= len(RUBBISH)
    assert len(watcher.announced) == len(set(watcher.announced)) == 9
    assert caplog.text.count("trying again") == 5
    assert server.queries[0]["wantedCollections"] == ["app.bsky.feed.post"]
    assert ["cursor" in query for query in server.queries] == [False, True, True, True]


def test_a_damaged_time_costs_only_its_event(watcher):
    server = Server(EVENTS[:3])

    def replay(connection):
        connection.send(json.dumps(EVENTS[3] | {"time_us": "2??-03-01T10:00:00Z"}))
        Server.replay(server, connection)

    server.replay = replay
    with server.running() as url, watcher.following(url):
        watcher.wait_for(3)
    assert watcher.run.skipped()["reason"].to_list() == ["unreadable time"]


@pytest.mark.skipif(os.name != "posix", reason="uses signals")
def test_a_killed_watch_resumes_from_its_cursor_on_any_host(watcher, unbroken):
    with Server(EVENTS[:100]).running() as url:
        command = [sys.executable, "-m", "topictide", "watch", url, "-o", watcher.path]
        with subprocess.Popen([*command, "--slot", "1d", "--workers", "1"]) as process:
            try:
                wait_until(lambda: watcher.path.exists() and len(watcher.run.posts()) == 100)
            finally:
                process.kill()
    server = Server(EVENTS)
    with server.running() as url, watcher.following(url):
        watcher.wait_for(len(EVENTS))
    assert server.queries[0]["cursor"] == [str(EVENTS[99]["time_us"] - 5_000_000)]
    assert_same_results(watcher.run, unbroken)


def test_a_wrong_address_is_not_tried_again_or_shown_in_full(cli, watcher):
    with Server([], refusals=[404]).running() as url:
        outcome = cli("watch", f"{url}?token=secret", "-o", "live.tide")
    assert outcome.status == 1
    assert "HTTP 404; check the address" in outcome.err
    assert "secret" not in outcome.err


def test_pauses_double_up_to_a_minute():
    longest = [1, 2, 4, 8, 16, 32, 60, 60]
    assert all(most / 2 <= pause <= most for most, pause in zip(longest, pauses(), strict=False))


class ServerV2(Server):
    """As its lexicon describes it, but for knowing no parameter of v1."""

    def refuse(self, connection, request):
        names = set(parse_qs(urlsplit(request.path).query))
        known = {"cursor", "kinds", "dids", "collections", "maxMessageSizeBytes"}
        is_v2 = names <= known and request.headers.get("Sec-WebSocket-Protocol") == "xrpc.v1.json"
        return None if is_v2 else connection.respond(400, "")

    def replay(self, connection):
        self.queries.append(parse_qs(urlsplit(connection.request.path).query))
        cursor = int(self.queries[-1].get("cursor", [0])[0])
        payloads = [{"$type": "jetstream#info", "name": "OutdatedCursor"}] * bool(cursor) + [
            event["commit"]
            | {"$type": "jetstream#commit", "did": event["did"], "seq": seq}
            | {"time": datetime.fromtimestamp(event["time_us"] // 10**6, UTC).isoformat()}
            for seq, event in enumerate(self.events)
            if event["time_us"] >= cursor
        ]
        with suppress(ConnectionClosed):
            for payload in payloads:
                connection.send(json.dumps({"$type": "message", "payload": payload}))
            connection.recv()


def test_v2_goes_on_where_v1_stopped_and_from_its_own_cursor(watcher, unbroken, caplog):
    with Server(EVENTS[:50]).running() as url, watcher.following(f"{url}?wantedDids=a"):
        watcher.wait_for(50)
    for start, end in (50, 100), (100, len(EVENTS)):
        server = ServerV2(EVENTS[:end])
        with server.running() as url:
            address = url.replace("subscribe", "xrpc/network.bsky.jetstream.subscribeEvents")
            with watcher.following(f"{address}?dids=a&zstdDictionary=1"):
                watcher.wait_for(end)
        (query,) = server.queries
        assert query["cursor"] == [str(EVENTS[start - 1]["time_us"] - 5_000_000)]
        asked = [query[name] for name in ("collections", "dids", "kinds")]
        assert asked == [["app.bsky.feed.post"], ["a"], ["commit", "account"]]
    assert_same_results(watcher.run, unbroken)
    assert "no longer has all the posts" in caplog.text


def test_retry_after_is_honoured(watcher, caplog):
    class Busy(Server):
        def refuse(self, connection, request):
            response = connection.respond(429, "")
            response.headers["Retry-After"] = "900"
            return response

    with Busy([]).running() as url, watcher.following(url):
        wait_until(lambda: caplog.messages)
    assert caplog.messages[0].endswith("trying again in 900.0 s")
