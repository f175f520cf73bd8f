"""Whether the chains depend on the seed: the start of the stream, modelled twice in memory."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager

import numpy as np

from topictide.errors import TopictideError
from topictide.pipeline import ingest
from topictide.results.evaluate.figures import Figure, counted, missing
from topictide.results.evaluate.groupings import ami
from topictide.settings import Settings
from topictide.slots import to_datetime
from topictide.store.database import Database
from topictide.text import embeddings
from topictide.tracking.hindsight import ddtm

_MAX_POSTS = 10_000
_MAX_CHARACTERS = 3_000_000


def other_seed(settings: Settings) -> int:
    return settings.seed ^ 1


def chain_agreement(database: Database, settings: Settings) -> Figure:
    try:
        embeddings.pinned(settings, download=False)
    except TopictideError:
        return missing("it takes the run's --embeddings model, which can't be loaded here")
    with database.reading() as session:
        affordable = int(_MAX_CHARACTERS / max(session.evaluation.typical_length(), 1))
        last = session.evaluation.time_of_post(min(affordable, _MAX_POSTS))
    until = None if last is None else to_datetime(last + 1, "UTC")
    seeds = settings.seed, other_seed(settings)
    one, other = (_chains(database, {"seed": seed, "until": until}) for seed in seeds)
    if len(np.unique(one)) == len(np.unique(other)) == 1:
        return missing("with both seeds, all posts are in one chain or all in none")
    which = "all" if until is None else "the first"
    note = f"seeds {seeds[0]} and {seeds[1]}, on {which} {counted(len(one), 'post')}"
    return ami(one, other, note)


def _chains(database: Database, options: dict[str, object]) -> np.ndarray:
    with closing(Database(None)) as copy, _without_advice():
        ingest.rebuild(database, copy, options)
        with copy.reading() as session:
            return np.array(session.evaluation.chain_of_posts())


@contextmanager
def _without_advice() -> Iterator[None]:
    """Advice on the BIC of a trial run would be taken for advice on the user's."""

    def refuse(_: logging.LogRecord) -> bool:
        return False

    logger = logging.getLogger(ddtm.__name__)
    logger.addFilter(refuse)
    try:
        yield
    finally:
        logger.removeFilter(refuse)
