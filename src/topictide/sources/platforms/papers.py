"""Works in the JSON of OpenAlex, Zotero, and Crossref or any other that follows CSL."""

import re
from typing import Any

from topictide.sources.fields.markup import read_html
from topictide.sources.fields.times import is_time
from topictide.sources.platforms.parts import first_of, not_a_post, objects, part, written
from topictide.sources.record import Fields, Findings


def openalex(record: Fields) -> Findings | None:
    """An abstract comes as the places of each word."""
    if isinstance(record["abstract_inverted_index"], str):
        return None
    index = part(record, "abstract_inverted_index")
    places = [
        (at, w) for w in index if type(index[w]) is list for at in index[w] if type(at) is int
    ]
    text = " ".join(word for _, word in sorted(places))
    authors = [first_of(one, "author.display_name") for one in objects(record.get("authorships"))]
    time = first_of(record, "publication_date", "publication_year")
    title = first_of(record, "title", "display_name")
    return _paper(first_of(record, "id"), time, title, text, authors=authors, fields=record)


def zotero(record: Fields) -> Findings | None:
    item = part(record, "data") or record
    if not (kind := first_of(item, "itemType")) or "dateAdded" not in item:
        return None
    if kind in ("attachment", "note", "annotation"):
        return [not_a_post(f"a library's {kind}")]
    # Its date is whatever the user or a site has typed.
    date = first_of(record, "meta.parsedDate") or first_of(item, "date")
    year = "".join(re.findall(r"\b\d{4}\b", date)[:1])
    time = f"{date}-01" if re.fullmatch(r"\d{4}-\d\d", date) else date
    authors = [first_of(one, "lastName", "name") for one in objects(item.get("creators"))]
    id, texts = first_of(item, "key", "itemKey"), map(item.get, ("title", "abstractNote"))
    return _paper(id, time if is_time(time) else year, *texts, authors=authors, fields=item)


def csl(record: Fields) -> Findings | None:
    dates = part(record, "issued").get("date-parts")
    if not (isinstance(dates, list) and dates and isinstance(dates[0], list)):
        return None
    parts = [str(number) for number in dates[0] if number]
    time = "-".join([*parts, "1"][:3] if parts[1:] else parts)
    title = title[0] if isinstance(title := record["title"], list) and title else title
    authors = [first_of(one, "family", "literal", "name") for one in objects(record.get("author"))]
    id = first_of(record, "DOI", "id")
    return _paper(id, time, title, record.get("abstract"), authors=authors, fields=record)


def _paper(id: str, time: str, *texts: Any, authors: list[str], fields: Fields) -> Findings:
    """A title and an abstract may have italics, or the tags of JATS."""
    given = (text if isinstance(text, str) else "" for text in texts)
    title, text = (read_html(t.replace("jats:", "")).text if "</" in t else t for t in given)
    return [written(id, time, text, "; ".join(filter(None, authors)), fields, title)]
