"""A file of text, Markdown, HTML, RTF, Word or PDF as one post, unless it is a list of articles."""

import datetime as dt
import logging
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from topictide.sources.faults import MAX_RECORD_CHARS, RowError, damage_as, record_too_long
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.markup import read_page
from topictide.sources.fields.time_column import TimeColumn
from topictide.sources.fields.times import EPOCH, MICROSECOND, Undecided, is_time, parse_time
from topictide.sources.formats import news, press
from topictide.sources.options import InputOptions
from topictide.sources.platforms.parts import written
from topictide.sources.record import File, Record

NAME = r".*\.(txt|text|md|markdown|html?|rtf|docx|pdf)"
_YEAR = r"(?:1[5-9]|20)\d\d"
_DAY_OR_MONTH_FIRST = rf"\d\d?[-. ]\d\d?[-. ]{_YEAR}"
_DAYS = (
    rf"{_YEAR}[-./ ]\d\d?[-./ ]\d\d?|{_YEAR}(?:\d\d){{2,5}}",
    rf"{_DAY_OR_MONTH_FIRST}|\d\d?\w?\w?[-. ]*[^\W\d]{{3,10}}[-., ]*{_YEAR}",
    rf"(?<![^\W\d])[^\W\d]{{3,10}}[-. ]*\d\d?\w?\w?[-, ]+{_YEAR}",
)
_MONTHS = (rf"{_YEAR}[-/]\d\d", rf"(?<![^\W\d])[^\W\d]{{3,10}}[-. ]*{_YEAR}", _YEAR)
_FRONT_MATTER = re.compile(r"(?s)\A\s*+(---|\+\+\+) *\n(.{0,50000}?)\n(?:\1|\.\.\.) *(?:\n|$)")
_OWN_DATES = ("date", "pubdate", "publishdate", "published", "published_at", "created")
_UNSEEN_IN_WORD = (
    ".//w:del | .//w:moveFrom | .//w:rt | .//*[local-name() = 'Fallback']"
    " | .//w:sdt[w:sdtPr/w:showingPlcHdr]"
)
# German leaves a hyphen before "und": "Ein- und Ausfahrt".
_BROKEN = re.compile(r"(?<!\w)([^\W\d]++) ?[-\xad‐] *\n *(?!(?:und|oder|and|or)\b)([^\W\d]++)")
_NO_DATE = (
    "no date in its name, folder or metadata; begin its name with one, such as 2024-03-04, "
    "or do without: --time-field none"
)
_Content = tuple[str, dict[str, Any]]  # the text, and what the file says of itself


def kind_of(file: File) -> str:
    named = re.fullmatch(NAME, file.name.lower())
    return named[1] if named and not is_readme(file) else ""


def is_readme(file: File) -> bool:
    return bool(re.match(r"(?i)(?:read.?me|licen[cs]e|copying)(?:\.|$)", file.path.name))


def order_of(names: list[str], folder: str, options: InputOptions) -> str | None:
    """Whether the day or the month comes first in the names of documents."""
    dates = (_date_in(name, folder)[0] for name in names if re.fullmatch(NAME, name.lower()))
    column = TimeColumn(options, folder)
    for row, date in enumerate(dates, 1):
        if re.fullmatch(_DAY_OR_MONTH_FIRST, date):
            with suppress(Undecided, RowError):
                column.read(date, row)
    return column.order_so_far()


def of_text(texts: Iterable[str], kind: str) -> _Content:
    text = _whole(texts)
    if text.startswith("{\\rtf"):
        from striprtf.striprtf import rtf_to_text

        return rtf_to_text(text, errors="replace").replace("\n", "\n\n"), {}
    if kind.startswith("htm"):
        return (text, {}) if press.is_europresses(text) else read_page(text)
    matter = _FRONT_MATTER.match(text)
    head = matter[2] if matter else text[:300].partition("\n\n")[0]
    # Notes are headed by such lines too, which need not be valid YAML.
    said = dict(re.findall(r"""(?im)^(title|date|author) ?: *["']?(.*[^\s"'])""", head))
    said = (matter and _front_matter(matter[1], head)) or said
    about = {str(name).lower(): value for name, value in said.items()}
    dates = (about[name] for name in _OWN_DATES if is_time(about.get(name)))
    return text[matter.end() if matter else 0 :], about | {"date": next(dates, ""), "created": ""}


def _front_matter(fence: str, head: str) -> dict[str, Any]:
    """Only texts and lists of them, since YAML's aliases can nest without end."""
    import yaml

    try:
        said = tomllib.loads(head) if fence == "+++" else yaml.load(head, yaml.BaseLoader)
    except (ValueError, yaml.YAMLError, RecursionError):
        return {}
    found: dict[str, Any] = {}
    for name, value in said.items() if isinstance(said, dict) else ():
        items = value if isinstance(value, list) else [value]
        named = (item.get("name") if isinstance(item, dict) else item for item in items[:100])
        texts = [as_text(item).strip() for item in named if not isinstance(item, list | dict)]
        is_one = name in ("title", "author") or not isinstance(value, list)
        found[name] = "; ".join(texts) if is_one else texts
    return found


def of_word(path: Path) -> _Content:
    """The text as it stands with all changes accepted. A text box follows its paragraph."""
    import docx

    with path.open("rb") as file:
        document = docx.Document(file)
    body = document.element.body
    for unseen in body.xpath(_UNSEEN_IN_WORD):
        unseen.getparent().remove(unseen)
    paragraphs: dict[Any, list[str]] = {paragraph: [] for paragraph in body.iter("{*}p")}
    for run in body.iter("{*}r"):
        if hasattr(run, "rPr"):  # An equation has runs of another kind.
            paragraphs.setdefault(next(run.iterancestors("{*}p"), None), []).append(run.text)
    text = _whole(f"{''.join(runs)}\n\n" for runs in paragraphs.values())
    return text, {"created": document.core_properties.created}


def of_pdf(path: Path) -> _Content:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it remarks on every flaw that it mends
    with PdfReader(path) as pdf:
        text, created = _whole(f"{page.extract_text()}\n" for page in pdf.pages), None
        with suppress(ValueError):
            created = pdf.metadata and pdf.metadata.creation_date
    lacks = "no text in the PDF; a scan needs OCR first"
    return _unhyphenated(text), {"created": created, "lacks": lacks}


def _unhyphenated(text: str) -> str:
    """Join the words that lines have broken. The text's other words show which had a hyphen."""

    def joined(broken: re.Match[str]) -> str:
        start, end = broken[1].lower(), broken[2].lower()
        is_compound = f"{start}-{end}" in words or (len(start) > 3 and {start, end} <= words)
        has_hyphen = not broken[2].islower() or (is_compound and start + end not in words)
        return f"{broken[1]}{'-' * has_hyphen}{broken[2]}"

    words = set(re.findall(r"[\w-]+", _BROKEN.sub(" ", text).lower()))
    return _BROKEN.sub(joined, text).replace("\xad", "")


def records_of(read: Callable[[], _Content], file: File, options: InputOptions) -> Iterator[Record]:
    with damage_as("is damaged, or has a password; save it again, or as text"):
        text, about = read()
    needs_date = not (options.undated or options.time_field)
    if press.is_proquests(text := text.replace("\xa0", " ")):
        yield from press.of_proquest(text)
    elif press.is_europresses(text):
        with damage_as("is damaged; save it again"):
            yield from press.of_europresse(text)
    elif news.recognises(text):
        yield from news.records_of(text)
    elif not text.strip():
        yield 1, about.get("lacks", "no text in the file")
    elif not (time := _time(file, about, text, options)) and needs_date:
        yield 1, _NO_DATE
    else:
        fields = about | {"text": text, "file": file.name, "folder": file.path.parent.name}
        id, title, author = as_text(file.name), about.get("title"), about.get("author")
        found = written(id, time, text.strip(), author, fields, title)
        found.post.is_file = True
        yield 1, found


def _time(file: File, about: dict[str, Any], text: str, options: InputOptions) -> Any:
    """The date that a document states comes first, since its name may have that of a download."""
    date, origin, is_day = _date_in(file.name, file.folder)
    is_deliberate = is_day and origin == "their names" and not date.isdigit()
    is_of_a_download = is_day and not _date_in(file.name, "")[0]
    own = _own_date(about, "" if is_deliberate else text)
    if own and not (is_day and _is_year_of(own[0], date)):
        date, origin = own
    elif (not date or is_of_a_download) and about.get("created"):
        options.notes.counts["documents dated by when the file was made, as it records"] += 1
        return about["created"]
    if date:
        options.notes.chosen.setdefault(f"dating documents by {origin}", file.source)
    with suppress(Undecided, RowError):
        if re.fullmatch(_DAY_OR_MONTH_FIRST, date):
            return (EPOCH + parse_time(date, dt.UTC, file.order) * MICROSECOND).date()
    return date


def _own_date(about: dict[str, Any], text: str) -> tuple[str, str] | None:
    if is_time(about.get("date")):
        return about["date"], "the date that they state"
    line = _dateline(text)
    return (line, "a date among their first lines") if line else None


def _is_year_of(stated: str, day: str) -> bool:
    return bool(re.fullmatch(_YEAR, stated)) and stated in day


def _dateline(text: str) -> str:
    lines = map(str.strip, text[:300].split("\n")[:-1])
    days = (line for line in lines if any(re.fullmatch(day, line) for day in _DAYS))
    return next(filter(is_time, days), "")


def _date_in(name: str, folder: str) -> tuple[str, str, bool]:
    """The date nearest to the file, where it stands, and whether it has a day."""
    way = f"{folder}/{name}".replace("_", "-")
    for text, origin in ((way.rpartition("/")[2], "their names"), (way, "their folders")):
        for pattern in (*_DAYS, *_MONTHS):
            dates = re.findall(rf"(?<!\d)(?:{pattern})(?!\d)", text)
            for date in filter(is_time, dates if origin == "their names" else dates[::-1]):
                return date, origin, pattern in _DAYS
    return "", "", False


def _whole(pieces: Iterable[str]) -> str:
    taken, length = [], 0
    for piece in pieces:
        taken.append(piece)
        if (length := length + len(piece)) > MAX_RECORD_CHARS:
            raise record_too_long(1)
    return "".join(taken)
