"""The scripts of a Twitter archive: an assignment of JSON, which is parsed and never run."""

import re
from collections.abc import Iterator
from pathlib import Path

from topictide.sources.faults import InputError, quoted
from topictide.sources.record import Record

ASSIGNMENT = re.compile(r"\s*window\.YTD\.(\w+)\.part\d+ *=")
_USERNAME = re.compile(rb'"username" *: *"(\w+)"')


def tweets_in(records: Iterator[Record], name: str, source: str) -> Iterator[Record]:
    """The records that are assigned to `name`, with the archive's owner as their author."""
    if not name.endswith(("tweet", "tweets")) or name == "note_tweet":
        raise InputError(f"is the {quoted(name)} part of a Twitter archive; give tweets.js")
    account = Path(source).with_name("account.js")
    owner = _USERNAME.search(account.read_bytes()) if account.is_file() else None
    for row, record in records:
        tweet = record.get("tweet", record) if isinstance(record, dict) else None
        if owner and isinstance(tweet, dict):
            tweet.setdefault("user", {"screen_name": owner[1].decode()})
        yield row, record
