"""Literature searches with a tag a line: RIS, PubMed's format and Web of Science's plain text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from topictide.sources.faults import check_length
from topictide.sources.platforms.parts import first_of, written
from topictide.sources.record import Found, Record

recognises = re.compile(r"(?:.*\n){0,9}?(?:TY  - [A-Z]+|PMID- \d+|VR 1\.0\s+PT [A-Z]) *\n").match
_TAGGED = re.compile(r"\ufeff?([A-Z][A-Z\d]{1,3}+)(?:\s{0,2}[-–])?(?:\s(.*))?")
_FIRST_TAGS = ("TY", "PMID", "VR")


def records_of(lines: Iterable[str]) -> Iterator[Record]:
    """A record ends with ER, or where the next begins. A line without a tag continues the last."""
    first, tag, tags = 0, "", dict[str, list[str]]()
    for row, line in enumerate(chain(lines, ["ER"]), 1):
        found = _TAGGED.fullmatch(line.rstrip())
        if found and found[1] in ("ER", *_FIRST_TAGS):
            if tags.keys() - {"", "FN", "VR", "EF"} and first:
                yield first, _paper(first, tags)
            first, tags = 0, {}
        if found and found[1] != "ER":
            first, tag = first or row, found[1]
        if text := (found[2] or "" if found else line).strip():
            tags.setdefault(tag if first else "", []).append(text)


def _paper(row: int, tags: dict[str, list[str]]) -> Found:
    check_length(row, chain.from_iterable(tags.values()))
    fields = {tag: ("; " if tag in ("AU", "A1") else " ").join(tags[tag]) for tag in tags}
    id, year = first_of(fields, "UT", "PMID"), first_of(fields, "PY", "Y1", "DP", "DA")[:4]
    text, title = first_of(fields, "AB", "N2"), first_of(fields, "TI", "T1")
    return written(id, year, text, first_of(fields, "AU", "A1"), fields, title)
