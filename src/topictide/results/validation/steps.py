"""The two steps of a validation, each of which the run remembers."""

from contextlib import ExitStack
from os import PathLike
from typing import Any

import polars as pl

from topictide.pipeline import outputs
from topictide.pipeline.edits import amending
from topictide.results.stories import Stories
from topictide.results.validation import drawing, reading, sheets
from topictide.store.database import Database


def sample(
    database: Database, story: Any, size: Any, out: str | PathLike[str] | None = None
) -> pl.DataFrame:
    """A sheet appears at `out` only once the run has remembered its draw."""
    with ExitStack() as stack:
        with database.reading() as session:
            path = None if out is None else outputs.destination(out, database.path, session)
            if path is not None:
                sheets.check_name(path)
            stories = Stories(session, str(database))
            drawn = drawing.draw(stories, story, size)
            sheet = drawing.sheet(stories, drawn)
        if path is not None:
            sheets.write(sheet, path, file := stack.enter_context(outputs.replacing(path)))
            file.flush()
        with amending(database) as session:
            session.draws.add(drawn)
    return sheet


def validate(database: Database, sheet: Any) -> pl.DataFrame:
    with database.reading() as session:
        stories = Stories(session, str(database))
        results = reading.estimates(stories, sheet)
        table = reading.table(stories, results)
    with amending(database) as session:
        for number, row in results.items():
            session.draws.keep_estimate(number, row)
    return table
