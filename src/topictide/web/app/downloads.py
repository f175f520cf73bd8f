"""The files that the page offers: what `export`, `trends` and `report` write."""

from pathlib import Path
from typing import Any

from topictide.analysis.trends import trends
from topictide.queries import export
from topictide.queries.stories import opened
from topictide.records import TABLES
from topictide.settings import checked, one_of
from topictide.store.database import Database
from topictide.web import report
from topictide.web.app.answers.selecting import selection


def write(database: Database, folder: Path, given: dict[str, Any]) -> Path:
    options = dict(given)
    table = checked(
        "table", options.pop("table"), lambda t: one_of(t, (*TABLES, "trends", "report"))
    )
    stem = database.path.stem if database.path else "run"
    if table == "report":
        return report.write(
            database, folder / f"{stem}.html", options.get("title"), options.get("by")
        )
    ending = checked("format", options.pop("format"), lambda name: one_of(name, ("csv", "xlsx")))
    out = folder / f"{stem}-{table}.{ending}"
    with opened(database) as stories:
        if table == "trends":
            export.write([trends(stories, **options).table], out)
            return out
        if table == "posts" and options:
            chosen = selection(stories, **options)[0]
            stories.only, options = (
                {"post": stories.session.browsing.page(chosen, "random", 0, -1)},
                {},
            )
        export.export(stories, table, out, **options)
    return out
