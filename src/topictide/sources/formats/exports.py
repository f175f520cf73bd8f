"""Downloads of a whole account or workspace: which files hold the posts, and who wrote them."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from topictide.sources.faults import InputError, quoted
from topictide.sources.formats.unpacking import read_bytes
from topictide.sources.notes import Notes, Workspace
from topictide.sources.platforms.parts import first_of, objects
from topictide.sources.record import Fields, File, Record

TWEETS = r"tweets?(?:-part\d+)?\.js"
DATA = r".*\.(?:[ct]sv|jsonl?|ndjson|xlsx|parquet|rss|atom|eml|mbox|gz|bz2|xz|zst|zip)"
SLACK_DAY = r"\d{4}-\d\d-\d\d\.json"
_META_SECTIONS = (
    r"your_\w+|\w+_information|\w*about_you|ads_\w+|apps_and_\w+|connections|preferences"
    r"|messages|friends\w*|followers\w*|following\w*|search_history|recent_searches|comments\w*"
    r"|likes\w*|location|security_\w+|login_\w+|account_\w+|contacts|payment_history|other_activity"
)
# The file that marks an export, with the export's folder, and the export's own files that stay
# unopened: contacts, settings, attachments and Twitter's direct messages.
_SIDE_FILES = {
    rf"(|.*?/)(?:data/)?{TWEETS}": rf"(?!(?:.*/)?{TWEETS}$)"
    r"(?:.*\.js|assets/.*|(?:data/)?\w+_media/.*|data/README\.txt|Your archive\.html)",
    rf"(.*/|)[^/]+/{SLACK_DAY}": r"(?:(?:org_)?users|channels|groups|dms|mpims|integration_logs"
    r"|canvases|lists|huddle_transcripts|file_conversations|content_flags)\.json|__uploads/.*",
    r"(|.*?/)(?:your_\w+/)?messages/[^/]+/[^/]+/message_\d+\.json": r"(?!.*message_\d+\.j)"
    rf"(?:(?:{_META_SECTIONS})/.*\.json|.*/no-data\.txt)",
    r"(.*/|)message_\d+\.json": r"(?:files|photos|videos|audio|gifs)/.*",
}
# These chats keep attachments among whatever else is in their folder, and name each in a message.
_NAMING_ATTACHMENTS = (
    r"(.*/|)(?:(?:_chat|[^/]*WhatsApp.(?:chat|co[nm]|avec)\b[^/]*)\.txt|result\.json)"
)
_ATTACHMENTS = re.compile(
    r"<[^<>:\n]{1,30}: ([^<>\n]{1,255})>|: \u200e?([^:\n]{1,250}\.\w{2,5}) \([^()\n]{1,40}\)"
    r'|"(?:file|thumbnail|contact_vcard)": *"([^"\n]{1,500})"'
)
_SLACK_DIRECT = re.compile(r"mpdm-.*|D[A-Z0-9]{8,}")
# An archive's script assigns JSON, which is parsed and never run.
ASSIGNMENT = re.compile(r"\A\s*window\.YTD\.(\w+)\.part\d+ *=")


def side_files(names: list[str], path_of: Callable[[str], Any]) -> set[str]:
    """Return those that are a part of some export, and hold none of its posts."""
    found: set[str] = set()
    for mark, own in _SIDE_FILES.items():
        if roots := {match[1] for name in names if (match := re.fullmatch(mark, name, re.I))}:
            found.update(name for name in names if _is_within(name, roots, own))
    for name in names if len(names) > 1 else ():
        if chat := re.fullmatch(_NAMING_ATTACHMENTS, name, re.I):
            found.update(chat[1] + attached for attached in _attachments(path_of(name)))
    return found.intersection(names)


def _is_within(name: str, roots: set[str], pattern: str) -> bool:
    cuts = (start.end() for start in re.finditer("^|/", name))
    return any(name[:cut] in roots and re.fullmatch(pattern, name[cut:], re.I) for cut in cuts)


def _attachments(chat: Any) -> Iterator[str]:
    with suppress(InputError):  # It is reported when the chat itself is read.
        for block in read_bytes(chat):
            yield from map("".join, _ATTACHMENTS.findall(block.decode(errors="replace")))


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
    # A day that is given as "2024-03-04.json" has its channel and workspace above that path.
    folder = (file.path.resolve() if hasattr(file.path, "resolve") else file.path).parent
    if (root := str(folder.parent)) not in notes.workspaces:
        notes.workspaces[root] = _workspace(folder.parent)
    names, private = notes.workspaces[root]
    is_private = folder.name in private or _SLACK_DIRECT.fullmatch(folder.name)
    about = {"names": names} | ({"channel_type": "group"} if is_private else {})
    for row, record in records:
        if isinstance(record, dict) and {"ts", "type"} <= record.keys():
            record = {"channel": folder.name, **record, **about}
        yield row, record


def _workspace(root: Any) -> Workspace:
    users = _listed(root / "org_users.json") + _listed(root / "users.json")
    channels = _listed(root / "channels.json")
    public = [channel for channel in channels if not channel.get("is_private")]
    private = [channel for channel in channels if channel.get("is_private")]
    private += [
        each for kind in ("groups", "dms", "mpims") for each in _listed(root / f"{kind}.json")
    ]
    return Workspace(
        {first_of(one, "id"): first_of(one, "name", "real_name") for one in users + public},
        {first_of(channel, key) for channel in private for key in ("id", "name")} - {""},
    )


def _listed(path: Any) -> list[Fields]:
    with suppress(ValueError, RecursionError):
        return objects(json.loads(_content(path)))
    return []


def _content(path: Any) -> bytes:
    return b"".join(read_bytes(path)) if path.is_file() else b""
