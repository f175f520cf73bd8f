"""The scripts of a Twitter archive: an assignment of JSON, which is parsed and never run."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from topictide.sources.faults import InputError, quoted
from topictide.sources.formats import json_document
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

ASSIGNMENT = re.compile(r"\s*window\.YTD\.(\w+)\.part\d+ *=")
_USERNAME = re.compile(rb'"username" *: *"(\w+)"')


def read_records(blocks: Iterator[str], options: InputOptions, source: str) -> Iterator[Record]:
    head = next(blocks)
    assignment = ASSIGNMENT.match(head)
    assert assignment is not None
    if not assignment[1].endswith(("tweet", "tweets")) or assignment[1] == "note_tweet":
        raise InputError(
            f"is the {quoted(assignment[1])} part of a Twitter archive; give tweets.js"
        )
    owner = _owner(Path(source).with_name("account.js"))
    rest = chain([head[assignment.end() :]], blocks)
    for row, record in json_document.read_records(rest, options):
        tweet = record.get("tweet", record) if isinstance(record, dict) else None
        if owner and isinstance(tweet, dict):
            tweet.setdefault("user", {"screen_name": owner})
        yield row, record


def _owner(account: Path) -> str | None:
    try:
        name = _USERNAME.search(account.read_bytes())
    except OSError:
        return None
    return name[1].decode() if name else None
