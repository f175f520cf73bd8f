"""The questions, answers and comments in a dump of Stack Exchange."""

import re
from collections.abc import Iterable, Iterator
from xml.parsers import expat

from topictide.sources.faults import MAX_RECORD_CHARS, InputError, RowError, record_too_long
from topictide.sources.fields.markup import read_html
from topictide.sources.platforms.parts import first_of, not_a_post, written
from topictide.sources.record import Found, Record

# Nothing but a comment may come before the root, so no entity can be declared.
recognises = re.compile(r"\s*+(?:<\?xml[^>]*>|<!--(?s:.*?)-->|\s)*+<(\w+)>\s*<row Id=").match


def records_of(blocks: Iterable[str], table: str) -> Iterator[Record]:
    if table not in ("posts", "comments"):
        raise InputError(f"holds the {table} of a Stack Exchange dump; give Posts.xml")
    parser, rows, waiting = expat.ParserCreate(), list[tuple[int, dict[str, str]]](), 0
    parser.StartElementHandler = lambda _, row: rows.append((parser.CurrentLineNumber, row))
    try:
        for number, block in enumerate(blocks):
            parser.Parse(block if number else block.lstrip())
            if (waiting := len(block) + (0 if rows else waiting)) > MAX_RECORD_CHARS:
                raise record_too_long(parser.CurrentLineNumber)
            yield from ((line, _post(row)) for line, row in rows if row)
            rows.clear()
        parser.Parse("", True)
        yield from ((line, _post(row)) for line, row in rows)
    except expat.ExpatError as error:
        raise InputError(f"is cut short or not valid XML ({error}); unpack it again") from None


def _post(row: dict[str, str]) -> Found | str:
    if row.get("PostTypeId", "1") not in ("1", "2"):
        return not_a_post("a tag's wiki or a site's own page")
    try:
        body = read_html(row.get("Body", ""))
    except RowError as error:
        return str(error)
    # Comments are numbered apart from posts.
    id, time = "comment-" * ("PostId" in row) + row.get("Id", ""), row.get("CreationDate")
    author = first_of(row, "OwnerUserId", "UserId", "OwnerDisplayName", "UserDisplayName")
    fields = {**row, "Tags": re.findall(r"[^<>|]+", row.get("Tags", ""))}
    text = row.get("Text", body.text)
    found = written(id, time and f"{time}Z", text, author, fields, row.get("Title"))
    found.post.links = body.links or found.post.links
    return found
