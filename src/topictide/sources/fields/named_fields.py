"""Records of no known platform as posts, by the names of their fields."""

import re
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

from topictide.records import Post
from topictide.sources.fields.cells import MISSING_WORDS, as_json, as_list, as_text, distinct
from topictide.sources.fields.columns import Columns, FieldPath, Paths, first_value, has_field
from topictide.sources.fields.entities import find_hashtags, find_links
from topictide.sources.fields.groups import group_value, is_named_as_a_group
from topictide.sources.fields.times import CLOCK
from topictide.sources.notes import Choice
from topictide.sources.options import ROLES, InputOptions
from topictide.sources.record import Fields

_Getter = Callable[[Fields], Any]
_ToText = Callable[[Any], str]

GROUPS = "groups"  # among a run's choices: the `names` that it keeps, and the `layouts` looked at
QUESTION = "question (of a survey)"
_LISTS = ("hashtags", "links", "images", "repost_of")
_AUTHOR_KEYS = ("screen_name", "username", "handle", "acct", "name", "display_name", "id")
_URL_KEYS = ("expanded_url", "media_url_https", "url", "href")
_MIDNIGHT = re.compile(r"[T ]0?0:00(?::00(?:\.0+)?)?(?=$|Z|[+-])")
# An epoch time, one of Excel's, or any with a clock.
_WHOLE_TIME = re.compile(rf"^\d{{9}}|^\d{{5}}[.,]\d+$|{CLOCK.pattern}", CLOCK.flags)


class NamedFields:
    """Reads the records that have one set of keys."""

    def __init__(self, keys: tuple[Any, ...], options: InputOptions, choice: Choice) -> None:
        self.columns = columns = Columns(keys, options, choice)
        paths = self.columns.paths
        self.time = _time_getter(paths)
        if paths["time"] and paths["year"]:
            self.time = partial(_or_year, self.time, paths["year"])
        self._get = {role: _getter(paths[role]) for role in paths if paths[role]}
        if columns.joined:
            self._get["text"] = partial(_join_texts, columns.joined)
        self._options = options
        read = {path[0] for role in (*ROLES, *_LISTS) for path in paths[role]}
        read |= {path[0] for named in columns.kept.values() for path in named}
        repeating = options.notes.choices.get(GROUPS, {}).get("names", ())
        self.unread = [key for key in keys if key not in read] if columns.keeps_groups else []
        # Programs rely on our own columns of these names.
        self.groups = {
            key: f"kept_{key}" if key in ("story", "strand", "subject", "document") else key
            for key in self.unread
            if key != QUESTION and (key in repeating or is_named_as_a_group(key))
        }
        self.keeps_some = bool(columns.kept or self.groups or QUESTION in keys)

    def post(self, fields: Fields, read_id: _ToText, read_text: _ToText) -> Post:
        """The post without its time."""
        get = self._get
        text = read_text(get["text"](fields)) if "text" in get else ""
        if text.isspace() or (len(text) < 5 and text in MISSING_WORDS):
            text = ""
        post = Post(read_id(get["id"](fields)) if "id" in get else "", 0, text)
        title = read_text(get["title"](fields)).strip() if "title" in get else ""
        if title not in MISSING_WORDS:
            post.title, text = title, f"{title} {text}"
        if "author" in get:
            if isinstance(author := get["author"](fields), dict):
                author = next(filter(None, map(author.get, _AUTHOR_KEYS)), None)
            post.author = read_text(author).strip() or None
        post.hashtags = find_hashtags(text) if "#" in text else ()
        post.links = find_links(text) if "://" in text else ()
        if "hashtags" in get:
            words = as_list(get["hashtags"](fields), ("text", "tag", "name"))
            post.hashtags = distinct(*post.hashtags, *"#".join(words).split("#"))
        if "links" in get:
            links = as_list(get["links"](fields), _URL_KEYS)
            post.links = distinct(*post.links, *(link for link in links if "." in link))
        if "images" in get:
            post.images = tuple(as_list(get["images"](fields), _URL_KEYS))
        if "repost_of" in get:
            original = as_text(get["repost_of"](fields)).strip().removesuffix(".0")
            post.repost_of = None if original in MISSING_WORDS else original
        post.fields = self.kept(fields) if self.keeps_some else None
        return post

    def kept(self, fields: Fields) -> dict[str, Any] | None:
        kept = {"question": fields[QUESTION]} if QUESTION in fields else {}
        for name, paths in self.columns.kept.items():
            if name in self._options.keep_field or has_field(fields, paths):
                kept[name] = as_json(first_value(fields, paths))
        for key, name in self.groups.items():
            if (value := group_value(fields[key])) is not None:
                kept.setdefault(name, value)
        return kept or None

    def named(self, fields: Fields) -> dict[str, Any]:
        """The values of the parts that the user has named."""
        return {
            role: self._get[role](fields) if role in self._get else None
            for role, unusual in self.columns.named.items()
            if self._options.fields_for(role) or has_field(fields, unusual)
        }


def _getter(paths: list[FieldPath]) -> _Getter:
    is_one_key = len(paths) == 1 and len(paths[0]) == 1
    return itemgetter(paths[0][0]) if is_one_key else partial(first_value, paths=paths)


def _join_texts(parts: list[list[FieldPath]], fields: Fields) -> str:
    texts = (as_text(first_value(fields, paths)).strip() for paths in parts)
    return "\n\n".join(distinct(*(text for text in texts if text not in MISSING_WORDS)))


def _time_getter(paths: Paths) -> _Getter:
    """Joins a time that is spread over several columns."""
    if paths["year"] and paths["month"]:
        only_a_clock = paths["time"] == paths["clock"] and paths["date"] == paths["day"] != []
        if paths["time"] == paths["year"] or only_a_clock:
            return partial(_join_parts, paths)
    if paths["date"] and paths["clock"]:
        return partial(_join_date_and_clock, paths)
    return _getter(paths["time"])


def _or_year(time_of: _Getter, year: list[FieldPath], fields: Fields) -> Any:
    time = time_of(fields)
    return first_value(fields, year) if as_text(time).strip() in MISSING_WORDS else time


def _join_parts(paths: Paths, fields: Fields) -> str:
    parts = (first_value(fields, paths[role]) for role in ("year", "month", "day", "clock"))
    year, month, day, clock = (as_text(part).strip() for part in parts)
    if clock and not CLOCK.fullmatch(clock):
        return clock
    # Without a day, "2011-12" could be a session.
    return f"{'-'.join((year, month, day)) if day else f'{year} {month}'} {clock}" if year else ""


def _join_date_and_clock(paths: Paths, fields: Fields) -> Any:
    date, clock = first_value(fields, paths["date"]), first_value(fields, paths["clock"])
    clock_text = as_text(clock).strip()
    day, *offset = _MIDNIGHT.split(as_text(date).strip())
    if _WHOLE_TIME.search(day):
        return date
    if day and CLOCK.fullmatch(clock_text):
        return " ".join((day, clock_text, *offset))
    # Beside a date, a column named "time" may hold the whole time.
    if (
        paths["clock"][0] in paths["time"]
        and len(clock_text) >= 10
        and _WHOLE_TIME.search(clock_text)
    ):
        return clock
    return first_value(fields, paths["time"])
