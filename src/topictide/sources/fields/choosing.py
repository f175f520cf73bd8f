"""Columns by their content, where the usual names find none or a wrong one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from topictide.sources.faults import quoted
from topictide.sources.fields.cells import MISSING_WORDS, as_text
from topictide.sources.fields.columns import Columns, first_value, hints
from topictide.sources.fields.named_fields import NamedFields
from topictide.sources.fields.times import is_time
from topictide.sources.notes import Choice
from topictide.sources.options import InputOptions
from topictide.sources.record import Fields

_MUCH_MORE = 3
_PROSE = re.compile(
    r"[^\W\d_]{2}[,.!?:]?\s[^\W\d_]++[,.!?:]?\s[^\W\d_]|[\u0e00-\u0eff\u3040-\u9fff]{5}"
)
# Hints in a column's name.
_ELSEWHERE = r"\b(?:quoted?|retweeted|repl(?:y|ied)|parent|music|mentions?)\b"
_ASIDE = rf"{_ELSEWHERE}|\b(?:user|author|account|owner|profile|page|channel|member)\b"
_TEXT = r"\b(?:text|body|content|message|speech|transcript|abstract|ab|desc|description|caption)\b"
_STAND_IN = rf"{_TEXT}|sentence|snippet$|excerpt"
_ATTACHED = r"^(?:link|image) (?:text|attachment (?:name|description))$"
_NO_PROSE = r"affiliat|address|refere|keyword|funding|(?:authors?|names?|tags|bio|\bid|url|type)$"
_SUBJECT = r"^(?:fields )?(?:subject|summary|short description|betreff)$"
_DESCRIPTION = r"^(?:fields )?(?:description|beschreibung)$"
_TITLE = r"title$|headline(?: main)?$|^ti$"
TIME = r"date|time|creat|publi|open|issued|year\b|\b(?:py|ts|at|utc|session|jahr|datum|erstellt)\b"
_OTHER_TIME = (
    rf"{_ASIDE}|collect|retriev|scrap|crawl|fetch|export|generat|updat|modif|edit|birth"
    r"|version|closed|solved|expir|\bdue\b|added|access|saved|download|index|deposit|archiv|harvest"
)
_NO_TIME = r"birth|born|duration|elapsed|spent|time taken|seconds|minutes|income|salary"
_OWN_TIME = rf"^(?!.*(?:{_OTHER_TIME})).*(?:{TIME})|^updated(?: label)?$"  # the last is Atom's
_ID = r"^(?:ut|eid|cid|issue ?key|(?:ticket|speech|data|node) ?id|ut unique wos id)$"
_AUTHORS = (
    r"(?:screen name|user ?name|nickname|unique id|handle)$",
    r"^(?:au|from|reporter|requester|speaker|influencer)$|author$"
    r"|(?:author|owner|user|member|channel|page)(?: \w+)? (?:name|title)$"
    r"|(?:from|reporter|reviewer|speaker) ?(?:display )?name$",
    r"^(?:source|domain|outlet|publisher)(?: name)?$",
)


def leaves(record: Fields, path: str = "", depth: int = 6) -> Iterator[tuple[str, Any]]:
    """Each value by its dotted path. Lists are not entered."""
    for key, value in record.items():
        if not isinstance(value, Mapping):
            yield f"{path}{key}", value
        elif depth:
            yield from leaves(value, f"{path}{key}.", depth - 1)


def is_like_a_post(record: Fields, without: str = "$.") -> bool:
    cells = [(name, cell) for name, cell in leaves(record) if isinstance(cell, str | int | float)]
    cells = [(name, cell) for name, cell in cells if not hints(name, without)]
    times = (cell for name, cell in cells if hints(name, _OWN_TIME))
    texts = (hints(name, f"{_TEXT}|{_TITLE}") or _PROSE.search(str(cell)) for name, cell in cells)
    return any(map(is_time, times)) and any(texts)


def is_prose(cell: str) -> bool:
    """And neither JSON nor a list, such as a paper's references."""
    is_list = cell.count("; ") > max(2, len(cell) / 120)
    return bool(_PROSE.search(cell)) and cell[:2] not in '[{"{\'["' and not is_list


def _are_times(cells: list[str]) -> bool:
    return sum(map(is_time, cells)) * 2 >= len(cells)


class Sample:
    """The first records of an input, by column."""

    def __init__(self, records: list[Fields], options: InputOptions) -> None:
        self._options = options
        self._cells: defaultdict[str, list[str]] = defaultdict(list)
        for name, value in (leaf for record in records for leaf in leaves(record)):
            is_flat = not isinstance(value, list | tuple) or all(type(v) is str for v in value)
            text = as_text(value)[:5000].strip() if is_flat and type(value) is not bool else ""
            self._cells[name] += [text] * (text not in MISSING_WORDS)
        self._prose = {name: list(filter(is_prose, cells)) for name, cells in self._cells.items()}
        # A text that many rows repeat counts once.
        self._size = {name: sum(map(len, set(cells))) for name, cells in self._prose.items()}
        self.keys = tuple({key: None for record in records for key in record})
        self._records = [dict.fromkeys(self.keys) | dict(record) for record in records]
        self._columns = Columns(self.keys, options)
        self._usual = self._columns.names

    def choice(self) -> Choice:
        """Empty if the usual names serve, so that such a file is always read by them alone."""
        is_free = {role: not named for role, named in self._columns.is_named.items()}
        choice = self._time() if is_free["time"] and not self._options.undated else {}
        choice |= self._texts(bool(choice)) if is_free["text"] else {}
        choice |= self._id(choice) if is_free["id"] else {}
        if choice and not self._usual("author"):
            found = (self._like(hint, _ELSEWHERE)[:1] for hint in _AUTHORS)
            choice["author"] = [name for names in found for name in names]
        return choice

    def unread_text(self, columns: Columns) -> str | None:
        """A warning, if a column that is left out has much more text than those that are read."""
        read = self._under(columns.names("text") + columns.names("title"))
        best = next(iter(self._rivals([*read, *self._options.carried])), None)
        size = max(sum(self._size[name] for name in read), 10)
        if best and self._weight(best) > _MUCH_MORE * size:
            return f"{quoted(best)} has much more text than what is read; see --text-field"
        is_guess = not self._columns.any_text and not any(hints(name, _STAND_IN) for name in read)
        if best and is_guess and self._weight(best) * _MUCH_MORE > size:
            return f"{quoted(best)} has text too, and is not read; --text-field joins several"
        # A lone record may hold a list of posts, as a video does its comments.
        for name, items in leaves(self._records[0]) if len(self._records) == 1 else ():
            is_many = type(items) is list and len(items) > 1 and type(items[0]) is dict
            if is_many and is_like_a_post(items[0]):
                return f"{quoted(name)} is not read; save that list as a file of its own"
        return None

    def _time(self) -> Choice:
        def rank(name: str) -> tuple[Any, ...]:
            cells, is_own = self._cells[name], not hints(name, _OTHER_TIME)
            begins = hints(name, "creat|publi|post|open|receiv|submit|start")
            return is_own, hints(name, TIME), begins, len(set(cells)), len(cells[0]), name

        usual, rows = self._usual("time"), len(self._records)
        times = map(NamedFields(self.keys, self._options, {}).time, self._records[:20])
        texts = ["" if isinstance(time, Mapping) else as_text(time) for time in times]
        parses = self._options.time_format or _are_times(texts)
        if usual and parses and not hints(usual[0], _OTHER_TIME):
            return {}
        candidates = [
            name
            for name, cells in self._cells.items()
            # Any count, id or version may pass for a time.
            if len(cells) * 2 >= rows and not hints(name, _NO_TIME)
            if (hints(name, TIME) and "?" not in name) or re.search(r"\d\D.{5}", cells[0])
            if _are_times(cells[:20])
        ]
        best = max(candidates, key=rank, default=None)
        is_inner = not parses and best in self._under(usual)
        return {"time": [best]} if best and (not usual or is_inner or all(rank(best)[:2])) else {}

    def _texts(self, is_unusual: bool) -> Choice:
        usual, title = self._usual("text"), self._usual("title")
        is_sure = self._columns.is_text_sure
        subject, description = self._like(_SUBJECT)[:1], self._like(_DESCRIPTION)
        if subject and description and not title and not is_sure:
            return {"title": subject, "text": description[:1]}  # a ticket
        titles = sorted(self._like(_TITLE, _ASIDE), key=self._weight, reverse=True)[:1]
        rivals, choice = self._rivals([*usual, *title, *titles, *subject]), {}
        if rivals and self._is_better(rivals[0], usual, title or titles, is_sure):
            fair = self._mean(rivals[0]) / 4
            hinted = [n for n in self._like(_STAND_IN, _ASIDE) if n in rivals and self._size[n]]
            first = [name for name in hinted if hints(name, _TEXT) and self._mean(name) > fair]
            first.sort(key=lambda name: -sum("</" not in cell for cell in self._cells[name]))
            choice["text"] = list(dict.fromkeys([*first[:1], rivals[0], *hinted[:2]]))
            if title and not self._varies(title[0]):
                choice["title"] = []  # an agenda's item, which many rows share
        elif is_unusual and len(inner := self._under(usual)) > len(usual):  # an object
            choice["text"] = [max(inner, key=self._weight)]
        elif usual and (attached := self._like(_ATTACHED)):
            choice["text"] = usual + sorted(attached, key=str.lower, reverse=True)
        titles = (titles if choice or is_unusual or not usual else []) + self._like("^subject$")
        if not title and (titles := list(filter(self._varies, titles))):
            choice["title"] = titles[:1]
        return choice

    def _is_better(self, rival: str, usual: list[str], title: list[str], is_sure: bool) -> bool:
        if not usual or not set(usual) <= set(self._cells):  # none, or an object
            beside = sum(self._size[name] for name in self._under(title + usual))
            if len(self._under(usual)) not in (1, 2):
                return not title or hints(rival, _STAND_IN) or self._weight(rival) > 2 * beside
        rows = sum(len(self._prose[name]) for name in self._under(usual))
        size = sum(self._size[name] for name in self._under(usual))
        is_fuller = len(self._prose[rival]) > (max(4, 50 * rows) if is_sure else 2 * rows)
        return is_fuller and self._weight(rival) > _MUCH_MORE * size

    def _id(self, choice: Choice) -> Choice:
        """An id that several posts of one time share would lose all but one of them."""
        columns = Columns(self.keys, self._options, choice)
        parts = columns.paths["id"], columns.paths["time"], columns.any_text
        rows = {tuple(str(first_value(r, paths)) for paths in parts) for r in self._records}
        ids = [row[:2] for row in rows if row[0] != "None"]
        lost, are_lists = len(ids) - len(set(ids)), any("; " in id for id, _ in ids)
        if not (lost or are_lists or "time" in choice or (choice and not self._usual("id"))):
            return {}
        posts = sum("None" not in row[1:] for row in rows) or len(rows)
        unique = [name for name in self._like(_ID) if len(set(self._cells[name])) >= posts]
        is_no_id = are_lists or (lost > 2 and lost * 3 > len(rows))
        return {"id": unique[:1]} if unique or is_no_id else {}

    def _like(self, hint: str, unless: str = "$.") -> list[str]:
        return [name for name in self._cells if hints(name, hint) and not hints(name, unless)]

    def _under(self, names: list[str]) -> list[str]:
        """These columns, or for an object its own."""
        starts = tuple(f"{name}." for name in names)
        return [name for name in self._cells if f"{name}.".startswith(starts)]

    def _rivals(self, taken: list[str]) -> list[str]:
        others = [name for name in self._cells if name not in taken and self._weight(name)]
        return sorted(others, key=self._weight, reverse=True)

    def _weight(self, name: str) -> float:
        size = self._size[name] or (hints(name, _TEXT) and bool(self._cells[name]))
        return 0 if hints(name, _NO_PROSE) else size / (20 if hints(name, _ASIDE) else 1)

    def _mean(self, name: str) -> float:
        return self._weight(name) / max(len(set(self._prose[name])), 1)

    def _varies(self, name: str) -> bool:
        cells = self._cells[name]
        are_words = any(" " in cell or not cell.isascii() for cell in cells)
        return are_words and len(set(cells)) * 3 > len(cells)
