"""Check the options, and gather every figure into one table."""

import logging
import sys
from collections.abc import Iterable
from functools import partial
from typing import Any

import polars as pl
from threadpoolctl import threadpool_limits

from topictide.analysis.evaluate.figures import Row, as_frame
from topictide.analysis.evaluate.labels import label_counts, label_rows
from topictide.analysis.evaluate.seeds import chain_agreement
from topictide.analysis.evaluate.stories import story_rows
from topictide.analysis.evaluate.windows import window_rows
from topictide.queries.stories import Stories
from topictide.settings import Settings, checked, whole_number
from topictide.store.database import Database
from topictide.view.refresh import reading

_STORIES = 10


def evaluate(
    database: Database,
    topics: int | str | Iterable[int] | None,
    label_field: str | None,
    windows: int | str | None,
    stories: int | str | None,
) -> pl.DataFrame:
    """Return `figure slot topics value note story`: the run's rows, each story's, each window's."""
    limits = partial(whole_number, low=0, high=1_000)
    n_stories = _STORIES if stories is None else checked("stories", stories, limits)
    n_windows = None if windows is None else checked("windows", windows, _number_of_windows)
    with reading(database) as session, threadpool_limits(1):
        settings = session.settings
        sizes = _numbers_of_topics(topics, settings)
        if session.meta.get("pending"):
            logging.getLogger("topictide").warning(f"{database}: some posts are not modelled yet")
        labelled = []
        if label_field is not None:
            counts = label_counts(session, label_field)
            fitted, slots = (session.tables.read(name) for name in ("topics", "slots"))
            labelled = label_rows(counts, fitted, slots["slot"])
        means, per_window = window_rows(session, settings, sizes, n_windows)
        agreement = Row("chain_agreement", chain_agreement(session))
        per_story = story_rows(Stories(session, str(database)), n_stories)
        zone = session.tables.of_frames
    return as_frame([*means, agreement, *labelled, *per_story, *per_window], zone)


def _number_of_windows(value: object) -> int:
    try:
        return sys.maxsize if str(value).lower() == "all" else whole_number(value, 1, sys.maxsize)
    except ValueError:
        raise ValueError("give all, or a whole number from 1") from None


def _numbers_of_topics(given: Any, settings: Settings) -> list[int | str]:
    if isinstance(given, str):
        given = given.replace(",", " ").split() or [given]
    values = list(given) if isinstance(given, Iterable) else [given]
    sizes = (settings.updated({"topics": value}).topics for value in values or [None])
    return list(dict.fromkeys(sizes))
