"""A survey has a row for each respondent. Each open answer becomes a record of its own."""

import re
from collections.abc import Iterator, Mapping
from hashlib import blake2b
from itertools import accumulate, chain
from typing import Any

from topictide.sources.faults import listed
from topictide.sources.fields.cells import MISSING_WORDS, as_text
from topictide.sources.fields.choosing import is_prose
from topictide.sources.fields.columns import Columns, first_value, hints, layout_of
from topictide.sources.fields.groups import PERSONAL
from topictide.sources.fields.named_fields import QUESTION
from topictide.sources.options import InputOptions
from topictide.sources.record import NOT_A_POST, Fields, Record

_ASKS = re.compile(r"[?？؟]|^(?:Q|QID|Question ?|Frage ?)\d", re.IGNORECASE)
_RESPONDENT = r"^(?:respon\w+|participant|submission)(?: ?(?:id|no|number))$|^respondent$"
_ABOUT_THEM = rf"^(?:\w+ ){{0,2}}(?:{PERSONAL})\w*$|\byour (?:\w+ )?(?:{PERSONAL}|email)"
_QUALTRICS = frozenset(("start date", "end date", "recorded date", "response id", "response type"))
_ZONE = re.compile(r'"timeZone": *"([^"]+)"')


def as_answers(
    head: list[Record], rest: Iterator[Record], options: InputOptions, source: str
) -> Iterator[Record]:
    """Any other table is left as it is."""
    labels, zones = _further_headers(head)
    rows, notes = [row for _, row in head if isinstance(row, Mapping)], options.notes
    keys = tuple(rows[0]) if rows else ()
    records: Iterator[Record] = chain(head, rest)
    if zones:
        records = ((row, _in_zones(record, zones)) for row, record in records)
    columns, layout = Columns(keys, options), layout_of(keys)
    if columns.is_named["text"] or columns.is_named["title"] or not rows:
        return records
    remembered = notes.choices.get(f"survey {layout}")
    if not remembered and layout not in notes.choices:
        remembered = {"questions": _open_questions(rows, columns, labels)}
    if not remembered or not remembered["questions"]:
        return records
    notes.choices[f"survey {layout}"] = remembered
    # A later file may spell its names in another case.
    asked = {layout_of([name]) for name in remembered["questions"]}
    questions = {key: labels.get(key) or key for key in keys if layout_of([key]) in asked}
    notes.chosen.setdefault(f"a post for each answer to {listed(questions.values())}", source)
    return _answers(records, columns, questions, options)


def _further_headers(head: list[Record]) -> tuple[dict[Any, str], dict[Any, str]]:
    """Take off the rows that Qualtrics and SurveyMonkey add, for their questions and zones."""
    labels, zones = {}, {}
    while head and isinstance(row := head[0][1], Mapping):
        cells = {key: cell for key, cell in row.items() if isinstance(cell, str)}
        if any(cell.startswith('{"ImportId"') for cell in cells.values()):
            zones = {key: zone[1] for key, cell in cells.items() if (zone := _ZONE.search(cell))}
        elif len(_QUALTRICS.intersection(cell.strip().lower() for cell in cells.values())) > 1:
            labels = {key: " ".join(cell.split()) for key, cell in cells.items()}
        elif "Open-Ended Response" in cells.values():
            # A question's further columns have no heading, which is then their number.
            asked: Iterator[Any] = accumulate(
                row, lambda last, key: last if f"{key}0".isdecimal() else key
            )
            pairs = zip(row, asked, strict=True)
            labels = {key: f"{own} {row[key] or ''}".strip() for key, own in pairs if key != own}
        else:
            break
        del head[0]
    return labels, zones


def _in_zones(record: Any, zones: dict[Any, str]) -> Any:
    if not isinstance(record, dict):
        return record
    return record | {key: f"{record[key]} {zone}" for key, zone in zones.items() if record.get(key)}


def _open_questions(rows: list[Fields], columns: Columns, labels: dict[Any, str]) -> list[str]:
    """None, unless the names show that this is a survey."""
    usual = columns.paths["title"] + columns.paths["text"] * columns.is_text_sure
    if any(_is_open([row.get(key) for row in rows]) for key, *_ in usual):
        return []
    names = {key: labels.get(key) or key for key in columns.keys if isinstance(key, str)}
    found = [
        key
        for key, name in names.items()
        if not hints(name, _ABOUT_THEM) and _is_open([row.get(key) for row in rows])
    ]
    is_survey = (
        labels
        or any(_ASKS.search(key) for key in found)
        or sum(key.count(" ") > 2 for key in found) > 1
        or (found[1:] and any(hints(key, _RESPONDENT) for key in names))
    )
    return found if is_survey else []


def _is_open(cells: list[Any]) -> bool:
    """The choices of a closed question repeat, also where several can be ticked."""
    texts = [cell.strip()[:1000] for cell in cells if isinstance(cell, str)]
    prose = list(filter(is_prose, texts))
    items = [item.strip() for text in prose for item in re.split("[,;]", text)]
    is_varied = len(set(items)) * 2 > len(items) or len(set(items)) > 40
    return is_varied and len(set(prose)) * 4 > len(set(texts) - MISSING_WORDS)


def _answers(
    records: Iterator[Record], columns: Columns, questions: dict[Any, str], options: InputOptions
) -> Iterator[Record]:
    """The respondent is the author, so that one person's answers don't count as independent."""
    ids = columns.paths["id"] + [(key,) for key in columns.keys if hints(str(key), _RESPONDENT)]
    dropped = {*questions, *(path[0] for path in ids + columns.any_text)}
    dropped -= {path[0] for paths in columns.kept.values() for path in paths}
    for row, record in records:
        if not isinstance(record, Mapping):
            yield row, record
            continue
        given = [key for key in questions if as_text(record.get(key)).strip() not in MISSING_WORDS]
        # Only its answers, so that a later export with more columns gives the same posts.
        said = ascii(sorted(as_text(record[key]).split() for key in given)).encode()
        who = as_text(first_value(record, ids)).strip() or blake2b(said, digest_size=5).hexdigest()
        shared = {key: cell for key, cell in record.items() if key not in dropped}
        for key in given:
            own = {"text (an answer)": record[key], "author (its respondent)": who}
            id = dict.fromkeys(options.fields_for("id"), f"{who}/{key}")
            yield row, own | {QUESTION: questions[key]} | shared | id
        if not given:
            yield row, f"{NOT_A_POST}: a row without an open answer"
