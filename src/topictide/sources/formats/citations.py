"""Literature searches with a tag a line: RIS, PubMed's format and Web of Science's plain text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from topictide.sources.faults import check_length
from topictide.sources.fields.times import is_time
from topictide.sources.platforms.parts import first_of, written
from topictide.sources.record import Found, Record

recognises = re.compile(r"(?:.*\n){0,9}?(?:TY  - [A-Z]+|PMID- \d+|VR 1\.0\s+PT [A-Z]) *\n").match
# RIS doesn't indent a wrapped line, so only the dash tells a tag from a word such as "DNA".
_DASHED = re.compile(r"\ufeff?([A-Z][A-Z\d]{1,3}+)\s{0,2}[-–](?:\s(.*))?")
_BARE = re.compile(r"\ufeff?([A-Z][A-Z\d])(?:\s(.*))?")
_FIRST_TAGS = ("TY", "PMID", "VR")
_DAILY = ("NEWS", "MGZN", "BLOG", "ELEC")


def records_of(lines: Iterable[str], head: str) -> Iterator[Record]:
    """A record ends with ER, or where the next begins. A line without a tag continues the last."""
    tagged = _BARE if re.search(r"(?m)^VR 1\.0", head[:2000]) else _DASHED
    first, tag, tags = 0, "", dict[str, list[str]]()
    for row, line in enumerate(chain(lines, ["ER -"]), 1):
        found = tagged.fullmatch(line.rstrip())
        if found and found[1] in ("ER", *_FIRST_TAGS):
            if tags.keys() - {"", "FN", "VR", "EF"} and first:
                yield first, _paper(first, tags)
            first, tags = 0, {}
        if found and found[1] != "ER":
            first, tag = first or row, found[1]
        if text := (found[2] or "" if found else line).strip():
            tags.setdefault(tag if first else "", []).append(text)


def _paper(row: int, tags: dict[str, list[str]]) -> Found:
    """DP is a date in PubMed and a provider in RIS. In Web of Science, DA is the export's."""
    check_length(row, chain.from_iterable(tags.values()))
    fields = {tag: ("; " if tag in ("AU", "A1") else " ").join(tags[tag]) for tag in tags}
    own = ("PY", "Y1", "DA") if "TY" in tags else ("DP",) if "PMID" in tags else ("PY", "EA", "CY")
    dates = [fields.get(tag, "") for tag in own]
    days = re.findall(r"\d{4}[/-]\d\d?[/-]\d\d?", " ".join(dates)) * (fields.get("TY") in _DAILY)
    time = next(filter(is_time, days + re.findall(r"(?<!\d)\d{4}", " ".join(dates))), "")
    id, author = first_of(fields, "UT", "PMID"), first_of(fields, "AU", "A1")
    return written(
        id, time, first_of(fields, "AB", "N2"), author, fields, first_of(fields, "TI", "T1")
    )
