"""Downloads of a whole account or workspace: which files hold the posts, and who wrote them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from topictide.sources.faults import InputError, quoted
from topictide.sources.formats.unpacking import read_bytes
from topictide.sources.notes import Notes
from topictide.sources.platforms.parts import first_of, objects
from topictide.sources.record import File, Record

TWEETS = r"tweets?(?:-part\d+)?\.js"
DATA = r".*\.(?:[ct]sv|jsonl?|ndjson|xlsx|parquet|rss|atom|gz|bz2|xz|zst|zip)"
SLACK_DAY = r"\d{4}-\d\d-\d\d\.json"
# The file that marks an export, with the export's folder, and what stays unopened in that folder:
# contacts, settings, attachments and Twitter's direct messages.
_UNOPENED = {
    rf"(|.*?/)(?:data/)?{TWEETS}": rf"(?!(?:.*/)?{TWEETS}$|{DATA}(?<!\.zip)$).*",
    rf"(.*/|)[^/]+/{SLACK_DAY}": r"(?:(?:org_)?users|channels|groups|dms|mpims|integration_logs"
    r"|canvases|lists|huddle_transcripts|file_conversations|content_flags)\.json|__uploads/.*",
    r"(.*/|)(?:_chat|[^/]*WhatsApp.(?:chat|co[nm]|avec)\b[^/]*)\.txt": r"[^/]*(?<!\.txt|\.zip)",
    r"(.*/|)result\.json": r"(?:files|chats)/(?!.*result\.json$).*",
    r"(|.*?/)(?:(?:your_\w+/)?messages/[^/]+/[^/]+/)?message_\d+\.json": r"(?!.*message_\d+\.j).*",
}
# An archive's script assigns JSON, which is parsed and never run.
ASSIGNMENT = re.compile(r"\A\s*window\.YTD\.(\w+)\.part\d+ *=")


def without_side_files(names: list[str]) -> list[str]:
    for mark, unopened in _UNOPENED.items():
        if roots := {found[1] for name in names if (found := re.fullmatch(mark, name, re.I))}:
            names = [name for name in names if not _is_within(name, roots, unopened)]
    return names


def _is_within(name: str, roots: set[str], pattern: str) -> bool:
    cuts = (start.end() for start in re.finditer("^|/", name))
    return any(name[:cut] in roots and re.fullmatch(pattern, name[cut:], re.I) for cut in cuts)


def tweets_in(records: Iterator[Record], name: str, file: File) -> Iterator[Record]:
    """The records that are assigned to `name`, with the archive's owner as their author."""
    if not name.endswith(("tweet", "tweets")) or name == "note_tweet":
        raise InputError(f"is the {quoted(name)} part of a Twitter archive; give tweets.js")
    owner = re.search(rb'"username" *: *"(\w+)"', _content(file.path.parent / "account.js"))
    for row, record in records:
        tweet = record.get("tweet", record) if isinstance(record, dict) else None
        if owner and isinstance(tweet, dict):
            tweet.setdefault("user", {"screen_name": owner[1].decode()})
        yield row, record


def slack_day(records: Iterator[Record], file: File, notes: Notes) -> Iterator[Record]:
    """Slack's messages with their channel, and with the names that stand for users' ids."""
    users = file.path.parent.parent / "users.json"
    if str(users) not in notes.users:
        notes.users[str(users)] = names = {}
        with suppress(ValueError, RecursionError):
            for user in objects(json.loads(_content(users))):
                names[first_of(user, "id")] = first_of(user, "name", "real_name")
    for row, record in records:
        if isinstance(record, dict) and {"ts", "type"} <= record.keys():
            record = {"channel": file.path.parent.name, **record, "names": notes.users[str(users)]}
        yield row, record


def _content(path: Any) -> bytes:
    return b"".join(read_bytes(path)) if path.is_file() else b""
