"""The articles in an export from Nexis or Factiva, whatever kind of file it came in."""

import re
from collections.abc import Iterator
from itertools import takewhile

from topictide.sources.fields.times import CLOCK, is_time
from topictide.sources.platforms.parts import written
from topictide.sources.record import Found, Record

_START = r"(?:(?<!\d)\d+ of \d+ DOCUMENTS?|Do[ck]ument \d+ (?:von|de|van|of) \d+)"
_END = (
    r"End of Document|Ende des Dokuments|Fin du document|Einde van (?:het )?document"
    r"|Fine? del documento|Fim do documento|(?:AN\W+)?Do[ck]ument[oe]? ([A-Za-z0-9]{25})"
)
_EDGE = re.compile(rf"^[^\w\n]*+(?:{_START}|{_END})[^\w\n]*+$", re.MULTILINE)
_SIGN = re.compile(
    r"(?im)^[^\w\n]*+(?:Body\s*$|(?:length|länge|longueur|lengte|load-date):|(?:WC\s+)?[\d,.]+ "
    r"(?:words|Wörter|mots|palabras|parole|woorden)\W*$|\d+ of \d+ DOCUMENTS)"
)
_LABEL = re.compile(
    r"(?i)(byline|section|length|dateline|highlight|autor|rubrik|länge|auteur|rubrique|longueur):"
)
_TAIL = re.compile(
    r"(?i:load-date):|UPDATE: \d\d?\.? \w+ \d{4}$"
    r"|(?:LANGUAGE|SPRACHE|DATE-CHARGEMENT|GRAPHIC|PUBLICATION-TYPE):"
    r"|(?:Classification|Graphic)$|(?:CO|IN|NS|RE|IPD|PUB|RF|ART)$"
)
_WORDS = re.compile(r"(?:WC\s+)?[\d,.]+ (?:words|Wörter|mots|palabras|parole|woorden)")
_COPYRIGHT = re.compile(r"(?i)copyright|©|\(c\)|all rights reserved")
_FOOT = re.compile(r"Page \d+ of \d+(?:$| ?©)|Factiva$")
_BY = re.compile(r"(?i)^(?:by|von|par|por) ")
_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z]\.)? [A-Z][\w'-]+")
# Factiva can put a code before each part.
_CODE = re.compile(r"^(?:HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|LA|CY|LP|TD|SE)(?:\t+|$)")
_DATE = re.compile(r"(?:\w+(?:tag|woch|di|che|dag),? )?((?:\w+\.?,? ){1,4}?(?:1[89]|20)\d\d)\b")


def recognises(text: str) -> bool:
    """Any document may close with "End of Document"."""
    return bool(_EDGE.search(text) and _SIGN.search(text))


def records_of(text: str) -> Iterator[Record]:
    """Each article with its position. What stands before the first or after the last is left."""
    pieces, is_old = _EDGE.split(text), re.search(_START, next(_EDGE.finditer(text))[0])
    articles = pieces[2::2] if is_old else pieces[:-1:2]
    for row, (article, id) in enumerate(zip(articles, pieces[1::2], strict=True), 1):
        # The old layout wraps its lines, so that only a blank line ends a paragraph.
        parts = re.split(r"\n\s*\n" if is_old else "\n", article)
        parts = [part.strip().strip("|") for part in parts]
        lines = [" ".join(_CODE.sub("", part).split()) for part in parts if not _FOOT.match(part)]
        yield row, _article(list(filter(None, lines)), id or "", bool(is_old))


def _article(lines: list[str], id: str, is_old: bool) -> Found | str:
    """Only Factiva gives an id. A cover page, with dates of its own, may come first."""
    dates = [at for at, line in enumerate(lines) if _date_of(line)]
    body = lines.index("Body") if "Body" in lines and not is_old else 0
    likely = [at for at in dates[::-1] if at < body or (id and _WORDS.fullmatch(lines[at - 1]))]
    if (date := next(iter(likely + dates), None)) is None:
        return "no date in the article"
    before = ["", "", *(line for line in lines[:date] if not _WORDS.fullmatch(line))]
    after = [*takewhile(lambda line: not _TAIL.match(line), lines[date + 1 :]), ""]
    time = _date_of(lines[date])
    labels = [at for at, line in enumerate(after[:10]) if _LABEL.match(line)]
    fields = {name.lower(): value for name, _, value in (after[at].partition(":") for at in labels)}
    start = body - date if body else max(labels, default=0) + 1
    if id:  # headline, byline, words, date, clock, source, codes, copyright, body
        time += f" {after.pop(0)}" if CLOCK.fullmatch(after[0]) else ""
        start = next((at for at, line in enumerate(after[:9]) if _COPYRIGHT.search(line)), 0) + 1
        if before[-2] and (_BY.match(before[-1]) or _NAME.fullmatch(before[-1])):
            fields["byline"] = before.pop()
        title, source = before[-1], after[0]
    elif is_old:  # source, date, headline, labels, body
        title, source = "".join(after[: min(labels, default=1)][-1:]), before[-1]
    else:  # headline, source, date, copyright, labels, "Body"
        title, source = before[-2:]
    author, text = _BY.sub("", fields.get("byline", "").strip()), "\n\n".join(after[start:]).strip()
    return written(id, time, text, author or source, fields | {"source": source}, title)


def _date_of(line: str) -> str:
    """An edition or a weekday may follow the date."""
    found = len(line) < 200 and _DATE.match(line)
    return found[1] if found and is_time(found[1]) else ""
