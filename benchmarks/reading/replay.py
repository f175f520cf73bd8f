"""`watch` on a local Jetstream that is ten times as dense as the day of the SNOW 2014 paper."""

import json
import random
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Thread

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection, serve

from benchmarks.metered import Metered
from topictide.records import Post
from topictide.sources import InputOptions, read_posts
from topictide.sources.platforms.jetstream import POSTS

_POSTS_PER_SLOT = 125_000  # that stream began with 10,000 tweets in 12 minutes
_SLOT_MICROS = 900_000_000
_SLOTS = 4  # the last two have whole windows
_START = 1_700_000_100_000_000


def keeping_up(paths: list[str], folder: Path) -> None:
    """Posts are sent as fast as `watch` takes them, so each slot's time is what it costs."""
    texts = [post.text for post in read_posts(paths, InputOptions()) if isinstance(post, Post)]

    def send(connection: ServerConnection) -> None:
        with suppress(ConnectionClosed):
            for event in _events(texts):
                connection.send(event)
            connection.recv()

    with serve(send, "127.0.0.1", 0, ping_interval=None) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}/subscribe"
        run = folder / "live.tide"
        process = Metered("-m", "topictide", "watch", url, "-o", run, "--json", "--workers", 1)
        try:
            began = time.monotonic()
            slots = (
                event for event in map(json.loads, process.stdout) if event["event"] == "closed"
            )
            for _, slot in zip(range(_SLOTS), slots, strict=False):
                seconds, began = time.monotonic() - began, time.monotonic()
                print(f"{slot['posts']:,} posts, {slot['texts']:,} texts: {seconds:.0f} s of 900")
        finally:
            process.interrupt()
            usage = process.finish()[1]
    print(f"{usage.cpu:.0f} CPU s for {_SLOTS * 900} s of stream, {usage.megabytes:.0f} MB")


def _events(texts: list[str]) -> Iterator[str]:
    """Two words of other posts make nearly every text distinct, as a real stream's are not."""
    chance = random.Random(0)
    words = " ".join(chance.sample(texts, min(len(texts), 10_000))).split()
    for number in range(_SLOTS * _POSTS_PER_SLOT + 2):
        text = " ".join([*chance.choices(words, k=2), texts[number % len(texts)]])
        commit = {"operation": "create", "collection": POSTS, "rkey": str(number)}
        yield json.dumps(
            {
                "did": f"did:plc:{chance.randrange(100_000)}",
                "time_us": _START + number * _SLOT_MICROS // _POSTS_PER_SLOT,
                "kind": "commit",
                "commit": commit | {"record": {"text": text}},
            }
        )
