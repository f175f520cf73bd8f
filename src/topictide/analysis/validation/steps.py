"""The two steps of a validation, each of which the run remembers."""

from contextlib import ExitStack
from os import PathLike
from typing import Any

import polars as pl

from topictide.analysis.validation import drawing, reading, sheets
from topictide.pipeline import outputs
from topictide.pipeline.edits import amending
from topictide.queries.stories import opened
from topictide.store.database import Database


def sample(
    database: Database, story: Any, size: Any, out: str | PathLike[str] | None = None
) -> pl.DataFrame:
    """A sheet appears at `out` only once the run has remembered its draw."""
    with ExitStack() as stack:
        if path := None if out is None else outputs.destination(out, database):
            sheets.check_name(path)
        with opened(database) as stories:
            drawn = drawing.draw(stories, story, size)
            sheet = drawing.sheet(stories, drawn)
        if path is not None:
            sheets.write(sheet, path, file := stack.enter_context(outputs.replacing(path)))
            file.flush()
        with amending(database) as session:
            session.draws.add(drawn)
    return sheet


def validate(database: Database, sheet: Any) -> pl.DataFrame:
    with opened(database) as stories:
        results = reading.estimates(stories, sheet)
        table = reading.table(stories, results)
    with amending(database) as session:
        for number, row in results.items():
            session.draws.keep_estimate(number, row)
    return table
