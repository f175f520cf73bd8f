"""The title and image of the pages that a run's top stories link to."""

import asyncio
import dataclasses
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from sqlite3 import Connection

import polars as pl

from topictide.results import ranking
from topictide.pipeline.previews import fetch, opengraph
from topictide.store import previews as stored
from topictide.store.database import Database

AT_ONCE = 16


@dataclasses.dataclass
class Tally:
    read: int = 0
    failed: int = 0
    cached: int = 0


def add_previews(database: Database, top: int, rank: str, *, retry: bool) -> Tally:
    """Read the links of each slot's `top` stories that are new, and with `retry` the failed."""
    with database.reading():
        pass  # A wrong path is named as such, before a lock is made for it.
    with database.locked(), database.writing() as connection:
        stories = ranking.timeline(connection, rank).filter(pl.col("rank") <= top)
        # The latest first, in case the command is stopped.
        links = stories["link"].drop_nulls().reverse().unique(maintain_order=True).to_list()
        known = stored.links(connection, with_failed=not retry)
        wanted = [link for link in links if link not in known]
        tally = Tally(cached=len(links) - len(wanted))
        asyncio.run(_read_all(connection, iter(wanted), tally))
    return tally


async def _read_all(connection: Connection, links: Iterator[str], tally: Tally) -> None:
    async def work(network: fetch.Network) -> None:
        for link in links:
            try:
                title, image = opengraph.preview(await fetch.page(link, network))
            except fetch.Unreadable as error:
                stored.write(connection, link, None, None, str(error))
                tally.failed += 1
            else:
                stored.write(connection, link, title, image, None)
                tally.read += 1

    # A look-up that hangs keeps its thread after its link is given up, and must not hold up others.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(8 * AT_ONCE))
    network = fetch.internet()
    async with network.transport:
        await asyncio.gather(*(work(network) for _ in range(AT_ONCE)))
