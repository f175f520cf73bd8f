"""The process of a job. It reads its task on its input, and tells its progress in JSON lines."""

import dataclasses
import json
import logging
import os
import sys
import threading
from itertools import islice
from typing import TYPE_CHECKING, Any

from topictide.errors import TopictideError

if TYPE_CHECKING:
    from topictide.pipeline.ingest import Listener, Records

_RECORDS_SEEN, _SHOWN, _LONGEST = 2_000, 6, 300
_TELLING = threading.Lock()


def _tell(**news: Any) -> None:
    with _TELLING:
        print(json.dumps(news), file=sys.__stdout__, flush=True)


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _tell(warning=record.getMessage())


def _listener() -> "Listener":
    from topictide.pipeline.ingest import Listener

    class Progress(Listener):
        def reading(self, records: "Records") -> "Records":
            for count, record in enumerate(records):
                if count % 1_000 == 0:
                    _tell(stage="Reading", count=count, total=None)
                yield record

        def modelling(self, done: int, total: int) -> None:
            stage = "Finding stories" if done < total else "Settling the stories"
            _tell(stage=stage, count=done, total=total)

        def refreshing(self) -> None:
            _tell(stage="Finding subjects and names", count=None, total=None)

        def finished(self, _: object) -> None:
            """The page gives a fuller account."""

    return Progress()


def _run(run: str, inputs: list[str], options: dict[str, Any]) -> Any:
    from topictide.pipeline import ingest
    from topictide.store.database import Database

    if not inputs:
        return ingest.finish(Database(run), options, _listener())
    return dataclasses.asdict(ingest.add(Database(run), inputs, options, _listener()))


def _look(run: str | None, inputs: list[str], options: dict[str, Any]) -> Any:
    """Read the first records as a run would. The columns are told even if they are refused."""
    from topictide import slots
    from topictide.pipeline import reading
    from topictide.records import UNDATED, Post, Skipped
    from topictide.settings import Settings
    from topictide.sources import read_posts
    from topictide.store.database import Database
    from topictide.text.words import unescape

    settings, earlier = Settings().updated({"timezone": options.get("timezone")}), {}
    if run:
        with Database(run).peeking() as session:
            settings, earlier = session.settings, session.meta.get("input", {})
    given = reading.input_options(reading.checked_inputs(options), earlier, settings)
    records, fault = list[Post | Skipped](), None
    try:
        records += islice(read_posts(inputs, given), _RECORDS_SEEN)
        if len(records) == _RECORDS_SEEN:
            given.notes.conclude()
    except TopictideError as error:
        fault = str(error)
    posts = [record for record in records if isinstance(record, Post)]
    skipped = [record for record in records if isinstance(record, Skipped)]
    rows = [
        {
            "time": None
            if post.time == UNDATED
            else slots.to_datetime(post.time, settings.timezone).isoformat()
        }
        | {
            "title": unescape((post.title or "")[:_LONGEST]),
            "text": unescape(post.text[:_LONGEST]),
            "author": post.author,
        }
        | {
            "fields": {
                name: f"{value}"[:_LONGEST]
                for name, value in (post.fields or {}).items()
                if value is not None
            }
        }
        for post in posts[:_SHOWN]
    ]
    return {
        "fault": fault,
        "columns": [*given.notes.columns],
        "roles": given.notes.roles,
        "kept": [*dict.fromkeys(name for post in posts for name in post.fields or ())],
        "rows": rows,
        "seen": len(records),
        "isAll": len(records) < _RECORDS_SEEN,
        "skips": len(skipped),
        "skipped": [[one.source, one.row, one.reason] for one in skipped[:_SHOWN]],
    }


def _end_with_the_server() -> None:
    os.read(0, 1)
    os._exit(1)


def _main() -> None:
    task, sys.stdout = json.loads(sys.stdin.buffer.readline()), sys.stderr
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    logging.getLogger("topictide").addHandler(_Warnings(logging.WARNING))
    try:
        _tell(result={"look": _look, "run": _run}[task.pop("kind")](**task))
    except TopictideError as error:
        _tell(error=str(error))
    except Exception as error:
        _tell(error=f"the work failed: {error!r:.300}")


if __name__ == "__main__":
    _main()
