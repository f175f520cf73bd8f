"""Which field holds what: by the user's options, else by the usual names."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from topictide.sources.faults import InputError, NoTimes, listed, quoted
from topictide.sources.fields.cells import is_blank
from topictide.sources.notes import Choice
from topictide.sources.options import NONE, ROLES, InputOptions
from topictide.sources.record import Fields

# A key of the record, then the names that lead into its nested objects.
FieldPath = tuple[Any, ...]
Paths = dict[str, list[FieldPath]]  # by role
_ABSENT = object()

# The best name comes first. Names in one string stand in for each other where a cell is blank;
# a later string counts only if the record has none of the earlier ones.
_USUAL_NAMES = {
    "id": (
        "id_str tweet_id status_id id",
        "post_id message_id comment_id article_id doc_id document_id review_id item_id guid uuid",
    ),
    "time": (
        "created_at created_utc tweet_created tweet_created_at created_time created published_at "
        "published pub_date publish_date publication_date published_date date_published "
        "posted_at timestamp datetime date time",
        "timestamp_ms timestamp_utc datetime_utc date_utc time_utc created_at_utc created_date "
        "created_on date_created creation_date create_time posted posted_on date_posted post_date "
        "posted_date post_time posted_time publish_time published_on tweet_date tweet_time "
        "review_date article_date comment_date sent sent_at date_sent submitted_at unix_time epoch "
        "ts time_ms time_us when datum fecha zeit",
        "updated_at updated modified",
        "year",
        "day month",
    ),
    "text": (
        "full_text text tweet_text raw_content content body selftext message",
        "tweet post post_text comment comment_text message_text review review_text article "
        "article_text body_text text_content content_text tweet_content post_content document "
        "texte texto",
        "abstract description summary caption snippet transcript",
    ),
    "title": ("title headline", "headline_text article_title post_title titel titre"),
    "author": (
        "author screen_name user_screen_name username author_username author_name handle user",
        "byline authors creator sender from_user name author_id user_id",
    ),
    "hashtags": ("hashtags hashtag",),
    "links": ("links urls link url",),
    "images": ("images image_urls photos image image_url",),
    "repost_of": ("repost_of retweet_of retweet_id retweeted_status_id",),
    "date": ("date day datum fecha",),
    "clock": ("time time_of_day clock time_utc uhrzeit zeit hora",),
    "year": ("year", "publication_year pub_year year_published py"),
    "month": ("month",),
    "day": ("day",),
}
_TIERS = {role: [t.replace("_", "").split() for t in tiers] for role, tiers in _USUAL_NAMES.items()}


class Columns:
    """Where each part of a post may be, in records that have one set of keys."""

    def __init__(
        self, keys: Sequence[Any], options: InputOptions, choice: Choice | None = None
    ) -> None:
        self.keys = keys
        by_name = {_squashed(key): key for key in reversed(keys)}
        found = {role: _usual_paths(by_name, tiers) for role, tiers in _TIERS.items()}
        self.is_text_sure = bool(_usual_paths(by_name, _TIERS["text"][:1]))
        for role, chosen in (choice or {}).items():
            found[role] = _named_paths(keys, *chosen) or (found[role] if chosen else [])
        self.named: Paths = {}  # an earlier call's option counts only where it is unusual
        self.is_named: dict[str, bool] = {}
        for role in ROLES:
            given = options.fields_for(role)
            names = given or (options.earlier.fields_for(role) if options.earlier else ())
            paths = _named_paths(keys, *names)
            self.named[role] = [path for path in paths if path not in found[role]]
            self.is_named[role] = bool(given or paths)
            # A nested field may yet be absent from the object that its path starts in.
            is_sure = given or (paths and len(paths[0]) == 1)
            found[role] = paths if is_sure else paths + found[role]
            if role == "text":
                self.joined = [_named_paths(keys, name) for name in names if paths and names[1:]]
        found["date"], found["clock"] = _date_and_clock(found, by_name)
        loser, winner = ("text", "title") if self.named["title"] else ("title", "text")
        found[loser] = [path for path in found[loser] if path not in found[winner]]
        self.paths = found
        kept = (*(options.earlier.keep_field if options.earlier else ()), *options.carried)
        self.kept = {name: _named_paths(keys, name) for name in kept if name != NONE}
        self.keeps_groups = NONE not in kept
        self.any_text = found["text"] + found["title"]
        self.are_enough = bool(self.any_text and (found["time"] or options.undated))

    def names(self, role: str) -> list[str]:
        return [".".join(map(str, path)) for path in self.paths[role]]

    def __str__(self) -> str:
        gaps = {role: " + " if role == "text" and self.joined else " or " for role in ROLES}
        shown = {role: gaps[role].join(map(quoted, self.names(role))) for role in ROLES}
        return "reading " + ", ".join(f"{role} from {shown[role]}" for role in ROLES if shown[role])


def layout_of(keys: Sequence[Any]) -> str:
    """The same for all tables with these columns, in any order or spelling."""
    return blake2b(ascii(sorted(map(_squashed, keys))).encode(), digest_size=8).hexdigest()


def first_value(fields: Fields, paths: list[FieldPath]) -> Any:
    """The first value that isn't blank, or None."""
    for path in paths:
        value = _follow(fields, path)
        if value is not _ABSENT and not is_blank(value):
            return value
    return None


def has_field(fields: Fields, paths: list[FieldPath]) -> bool:
    return any(_follow(fields, path) is not _ABSENT for path in paths)


class RequiredFields:
    """The fields that some record of an input must have, ticked off as they are seen."""

    def __init__(self, options: InputOptions) -> None:
        self._keys_seen: dict[Any, None] = {}
        needed = {"text": [""], "time": [""] * (not options.undated)}
        names = {role: options.fields_for(role) or needed.get(role, ()) for role in ROLES}
        self.unseen = [(role, name) for role in ROLES for name in names[role]]
        self.unseen += [("keep", name) for name in sorted({*options.keep_field} - {NONE})]
        self.unseen += [("vector", name) for name in options.carried[len(options.keep_field) :]]

    def tick_off(self, fields: Fields, columns: Columns, on_platform: bool = False) -> None:
        """A platform's records have their text and time in known places."""
        if self.unseen and len(self._keys_seen) < 1000:
            self._keys_seen.update(dict.fromkeys(fields))
        for role, name in list(self.unseen):
            paths = columns.any_text if role == "text" else columns.paths["time"]
            paths = _named_paths(columns.keys, name) if name else paths
            if (on_platform and not name) or has_field(fields, paths):
                self.unseen.remove((role, name))

    def check(self, may_come_later: bool = False) -> None:
        found = f"the columns are {listed(self._keys_seen)}" if self._keys_seen else "it has none"
        for role, name in self.unseen:
            lack = f"column {quoted(name)} for" if name else f"{role} column found; name it with"
            if role in ("text", "time") or not may_come_later:
                kind = NoTimes if self.unseen == [("time", "")] else InputError
                raise kind(f"no {lack} --{role}-field; {found}")


@lru_cache(maxsize=1 << 16)
def hints(name: str, hint: str) -> bool:
    """Match a pattern against a name's words: `data.createTime` has three."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:300]).lower())
    return re.search(hint, " ".join(words)) is not None


@lru_cache(maxsize=1 << 15)
def _squashed(name: object) -> str:
    """One spelling for `Created At`, `createdAt` and `created_at (UTC)`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", str(name).casefold())


def _usual_paths(by_name: dict[str, Any], tiers: list[list[str]]) -> list[FieldPath]:
    for names in tiers:
        if not by_name.keys().isdisjoint(names):
            return [(by_name[name],) for name in names if name in by_name]
    return []


def _date_and_clock(found: Paths, by_name: dict[str, Any]) -> tuple[list[FieldPath], ...]:
    """The time column with its other half, such as `post_date` with `post_time`."""
    chosen = found["time"][:1]
    name = _squashed(chosen[0][0]) if chosen and len(chosen[0]) == 1 else ""
    if "date" in name or chosen == found["date"][:1]:
        clock = _usual_paths(by_name, [[name.replace("date", "time")]]) if "date" in name else []
        return chosen, clock or found["clock"]
    if name.endswith("time") or chosen == found["clock"][:1]:
        date = _usual_paths(by_name, [[name.replace("time", "date")]]) if "time" in name else []
        return date or found["date"], chosen
    return (chosen if chosen != found["year"] else []), found["clock"]


def _matching_keys(keys: Iterable[Any], name: str) -> list[Any]:
    keys = list(keys)
    return (
        [key for key in keys if key == name]
        or [key for key in keys if str(key).strip().casefold() == name.strip().casefold()]
        or [key for key in keys if _squashed(key) == _squashed(name) != ""]
    )[:1]


def _named_paths(keys: Sequence[Any], *names: str) -> list[FieldPath]:
    """A column of that very name comes before a path into nested objects."""
    return [
        (key, *parts[cut:])
        for parts in (name.split(".") for name in names if name)
        for cut in range(len(parts), 0, -1)
        for key in _matching_keys(keys, ".".join(parts[:cut]))
    ]


def _follow(fields: Fields, path: FieldPath) -> Any:
    value = fields[path[0]]
    for name in path[1:]:
        if isinstance(value, Mapping) and (
            keys := [name] if name in value else _matching_keys(value, name)
        ):
            value = value[keys[0]]
        elif isinstance(value, list) and name.isdecimal() and int(name) < len(value):
            value = value[int(name)]
        else:
            return _ABSENT
    return value
