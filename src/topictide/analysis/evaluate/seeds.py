"""Model a run's posts again with another seed, and see whether the chains depend on it."""

import dataclasses
import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from topictide.analysis.evaluate.figures import Figure, missing
from topictide.analysis.evaluate.groupings import ami
from topictide.errors import TopictideError
from topictide.pipeline import ingest
from topictide.records import Post
from topictide.settings import Settings
from topictide.store.database import Database
from topictide.store.posts import BEGINNING, END
from topictide.store.session import Session
from topictide.text import embeddings
from topictide.tracking.hindsight import ddtm
from topictide.wording import counted

NO_MODEL = "it takes the run's --embeddings model, which can't be loaded here"
_MAX_POSTS = 10_000
_MAX_CHARACTERS = 3_000_000


def other_seed(settings: Settings) -> int:
    return settings.seed ^ 1


def can_model(settings: Settings) -> bool:
    try:
        embeddings.pinned(settings, download=False)
    except TopictideError:
        return False
    return True


def chain_agreement(session: Session) -> Figure:
    """Only the start of the stream is modelled, once with each seed."""
    if not can_model(settings := session.settings):
        return missing(NO_MODEL)
    affordable = int(_MAX_CHARACTERS / max(session.evaluation.typical_length(), 1))
    last = session.evaluation.time_of_post(min(affordable, _MAX_POSTS))
    seeds, chains = (settings.seed, other_seed(settings)), []
    for seed in seeds:
        with trial(session, seed, until=END if last is None else last + 1) as copy:
            chains.append(np.array(copy.evaluation.chain_of_posts()))
    one, other = chains
    if len(np.unique(one)) == len(np.unique(other)) == 1:
        return missing("with both seeds, all posts are in one chain or all in none")
    which = "all" if last is None else "the first"
    note = f"seeds {seeds[0]} and {seeds[1]}, on {which} {counted(len(one), 'post')}"
    return ami(one, other, note)


@contextmanager
def trial(
    source: Session, seed: int, is_kept: Callable[[Post], bool] | None = None, until: int = END
) -> Iterator[Session]:
    """Give a run of these posts, without the names and edits, that lasts for the block."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Database(Path(folder, "trial.tide"))
        posts = filter(is_kept, source.posts.between(BEGINNING, until))
        with copy.locked(), _without_advice():
            settings = dataclasses.replace(source.settings, seed=seed)
            ingest.prepare(copy, {})[1].create(settings, lambda *_: posts)
        with copy.reading() as session:
            yield session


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
