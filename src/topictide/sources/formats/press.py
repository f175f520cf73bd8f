"""The articles in an export from ProQuest, as text, or from Europresse, as a page."""

import re
from collections.abc import Iterator

from topictide.sources.faults import InputError
from topictide.sources.fields.markup import parsed, read_paragraphs
from topictide.sources.fields.times import is_time
from topictide.sources.platforms.parts import first_of, written
from topictide.sources.record import Record

_RULE = re.compile(r"^_{40,}\s*$", re.MULTILINE)
_PROQUEST = re.compile(r"(?im)^(?:ProQuest.{1,15}ID|ID .{1,20}ProQuest) ?:")
# Only these end a field, since a paragraph of an article may begin with any word and a colon.
_LABEL = re.compile(
    r"(?i)\n[^\S\n]*\n(Author|Publication info|Abstract(?: \(\w+\))?|Links|Full text|Subject"
    r"|Business indexing term|Location|People|Company / organization|Classification|URL|Title"
    r"|Identifier / keyword|Publication (?:title|year|date|subject)|Section|Publisher|Pages|Volume"
    r"|Issue|Year|(?:Place|Country|Language) of publication|e?-?ISSN|(?:Source|Document) type|DOI"
    r"|ProQuest document ID|Document (?:URL|feature)|Copyright|Last updated|Database|Credit):"
)
_EUROPRESSE = ("DocPublicationName", "DocHeader", "docOcurrContainer")
_DAY = re.compile(r"(?=\b((?:\d\d?\w{0,2}\.? (?:de )?[\w.]+(?: de)?|[\w.]+ \d\d?,) \d{4})\b)")


def is_proquests(text: str) -> bool:
    return bool(_RULE.search(text) and _PROQUEST.search(text))


def of_proquest(text: str) -> Iterator[Record]:
    articles = list(filter(_PROQUEST.search, _RULE.split(text)))
    if not any("\npublication title:" in article.lower() for article in articles):
        raise InputError("is from ProQuest, in another language; save it again in English")
    for row, article in enumerate(articles, 1):
        head, *parts = _LABEL.split(article)
        names, values = [name.lower() for name in parts[::2]], [v.strip() for v in parts[1::2]]
        fields = dict(zip(names, values, strict=True))
        texts = (fields.get(name, "") for name in ("full text", "abstract", "abstract (english)"))
        body = next((t for t in texts if t not in ("", "None available.", "Not available.")), "")
        # An issue may be of "Spring 2021", or of a week.
        dates = (fields.get(name, "") for name in ("publication date", "publication year"))
        source = fields["source"] = fields.pop("publication title", "").partition(";")[0]
        title = fields.get("title") or head.strip().partition("\n")[0]
        id, author = first_of(fields, "proquest document id"), fields.get("author") or source
        yield row, written(id, next(filter(is_time, dates), ""), body, author, fields, title)


def is_europresses(html: str) -> bool:
    return "<article" in html and all(name in html for name in _EUROPRESSE)


def of_europresse(html: str) -> Iterator[Record]:
    """Each article is parsed alone, since all together may pass the limit on tags."""
    for row, article in enumerate(re.split(r"(?=<article[\s>])", html)[1:], 1):
        page = parsed(article)
        source, header, title, author, id = (
            " ".join(node.text(separator=" ").split()) if (node := page.css_first(name)) else ""
            for name in (
                *(".DocPublicationName", ".DocHeader", ".titreArticleVisu, .titreArticle"),
                *(".docAuthors", ".publiC-lblNodoc"),
            )
        )
        # A document's number has its day: news·20240304·LM·123.
        days = _DAY.findall(f"{header} {source}") + re.findall(r"·(\d{8})·", id)
        body = "".join(node.html or "" for node in page.css(".docOcurrContainer"))
        source, time = source.partition(",")[0], next(filter(is_time, days), "")
        text = read_paragraphs(body)
        yield row, written(id, time, text, author or source, {"source": source}, title)
