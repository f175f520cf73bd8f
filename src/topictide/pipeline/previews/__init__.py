"""The title and image of the pages that a run's top stories link to."""

import asyncio
import dataclasses
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from topictide.pipeline.previews import fetch, opengraph
from topictide.store.database import Database
from topictide.store.session import Session
from topictide.view.refresh import refresh

AT_ONCE = 16


@dataclasses.dataclass
class Tally:
    read: int = 0
    failed: int = 0
    cached: int = 0


def add_previews(database: Database, links: list[str], *, retry: bool) -> Tally:
    """Read the links that are new, and with `retry` those that failed."""
    with database.locked(), database.writing() as session:
        with session.transaction():
            refresh(session)
        known = session.previews.links(with_failed=not retry)
        wanted = [link for link in links if link not in known]
        tally = Tally(cached=len(links) - len(wanted))
        asyncio.run(_read_all(session, iter(wanted), tally))
    return tally


async def _read_all(session: Session, links: Iterator[str], tally: Tally) -> None:
    async def work(network: fetch.Network) -> None:
        for link in links:
            try:
                title, image = opengraph.preview(await fetch.page(link, network))
            except fetch.Unreadable as error:
                session.previews.write(link, None, None, str(error))
                tally.failed += 1
            else:
                session.previews.write(link, title, image, None)
                tally.read += 1

    # A look-up that hangs keeps its thread after its link is given up, and must not hold up others.
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(8 * AT_ONCE))
    network = fetch.internet()
    async with network.transport:
        await asyncio.gather(*(work(network) for _ in range(AT_ONCE)))
