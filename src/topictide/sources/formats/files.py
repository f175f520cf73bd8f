"""Choose a file's container by its content."""

import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from itertools import chain, islice
from pathlib import Path

from topictide.sources.faults import InputError
from topictide.sources.formats import (
    citations,
    delimited,
    documents,
    exports,
    feeds,
    folders,
    frames,
    json_document,
    json_lines,
    mail,
    news,
    press,
    server_events,
    stack_exchange,
    whatsapp,
    workbooks,
)
from topictide.sources.formats.decoding import decode, split_lines
from topictide.sources.formats.unpacking import STDIN, compression_of, open_zip, read_bytes
from topictide.sources.options import InputOptions
from topictide.sources.record import File, Record

FORMATS = ("csv", "tsv", "jsonl", "json", "xlsx", "parquet", "feed")
# These keep their table of contents at the end.
_SIGNATURES = {
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "parquet": rb"PAR1[\x00-\x1f]",
    # Viewers pass over what a server has put before the header.
    "pdf": rb"(?s)%PDF-|.{1,1024}?(?<=[\s\xbf>])%PDF-\d\.\d *[\r\n].{0,200}?\d 0 obj",
}
_OTHER_FILES = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as .xlsx or .docx",
    rb"SQLite format 3": "a database or a run; save it as CSV or JSON Lines",
    rb"7z\xbc\xaf|Rar!\x1a": "a 7z or RAR archive; unpack it",
    rb"(?s).{256}\0ustar": "a tar archive; unpack it, and name the folder",
}
_CHAT_PAGE = re.compile(r'class="(?:message default clearfix|pam _3-95)')  # Telegram's, Meta's


def name_of(path: str) -> str:
    return "<stdin>" if path == STDIN else path


def is_folder(path: str) -> bool:
    return path != STDIN and Path(path).is_dir()


def check_file(path: str) -> None:
    try:
        if path != STDIN:
            Path(path or "\0").stat()  # "" would mean the current folder
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError("no such file") from None
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}") from None


def binary_format(head: bytes) -> str | None:
    """The formats that are read from bytes, and not from decoded text."""
    signed = (name for name, signature in _SIGNATURES.items() if re.match(signature, head))
    return next(signed, "feed" if feeds.recognises(head) else None)


def contents(
    file: File, options: InputOptions, stack: ExitStack
) -> tuple[Iterator[Record], None] | tuple[None, Iterator[File]]:
    """A file's records, or else the files in it. `stack` holds what they need open."""
    if isinstance(file.path, Path) and is_folder(file.source):
        return None, folders.in_folder(file.source, options)
    rest, source = read_bytes(None if file.source == STDIN else file.path), name_of(file.source)
    first = next(rest, b"")
    blocks, format = chain([first], rest), binary_format(first)
    format = "zip" if format == "zip" or options.format == "xlsx" else options.format or format
    if format == "feed":
        return feeds.read_file(blocks, options, source), None
    if not options.format and mail.recognises(first, file.name):
        return mail.records_of(blocks, options), None
    if format not in _SIGNATURES:
        for signature, kind in _OTHER_FILES.items():
            if re.match(signature, first):
                raise InputError(f"is {kind}")
        if compression := compression_of(first):
            raise InputError(f"is compressed twice ({compression} inside); unpack it once")
        return _text_records(decode(blocks, options, source), file, options), None
    path = file.path
    if file.source == STDIN or not _is_plain(path, first):
        path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "input")
        with path.open("wb") as copy:
            copy.writelines(blocks)
    if format == "parquet":
        return frames.parquet_records(path), None
    if format == "pdf":
        return documents.records_of(partial(documents.of_pdf, path), file, options), None
    archive = stack.enter_context(open_zip(path, file.path))
    if "xl/workbook.xml" in (names := archive.namelist()):
        return workbooks.read_records(path, options, source), None
    if any(name.startswith("word/document") for name in names):
        return documents.records_of(partial(documents.of_word, path), file, options), None
    if "mimetype" in names or "[Content_Types].xml" in names:
        raise InputError("is an office file of another kind; save it as .xlsx or .docx")
    if isinstance(file.path, zipfile.Path):
        raise InputError("is a zip archive inside another; unpack the outer one")
    return None, folders.in_zip(archive, source, options)


def _is_plain(path: object, first: bytes) -> bool:
    """A pipe, a compressed file or a member of a zip is read from a copy."""
    if not (isinstance(path, Path) and path.is_file()):
        return False
    with path.open("rb") as file:
        return first.startswith(file.read(16))


def _text_records(texts: Iterator[str], file: File, options: InputOptions) -> Iterator[Record]:
    head, format, kind = next(texts), options.format, documents.kind_of(file)
    if format in (None, "json") and (assignment := exports.ASSIGNMENT.match(head)):
        records = json_document.read_records(chain([head[assignment.end() :]], texts), options)
        return exports.tweets_in(records, assignment[1], file)
    texts = chain([head], texts)
    if kind.startswith("htm") and _CHAT_PAGE.search(head):
        raise InputError("is a chat as a web page; export it again, and choose JSON")
    is_export = head.startswith("{\\rtf") or (head.lstrip()[:1] == "<" and "DocHeader" in head)
    kind = kind or ("html" if is_export else "")
    if not format and (kind not in ("", "txt", "text") or is_export):
        return documents.records_of(partial(documents.of_text, texts, kind), file, options)
    if re.match(r"(?i)\s*<(?:!doctype html|html[\s>])", head):
        raise InputError("is a web page; perhaps a download failed, or its name lacks .html")
    if not format and (dump := stack_exchange.recognises(head)):
        return stack_exchange.records_of(texts, dump[1])
    if not format and server_events.recognises(head):
        return server_events.records_of(split_lines(texts))
    if not format and citations.recognises(head):
        return citations.records_of(split_lines(texts), head)
    may_be_json = not format and (not kind or '":' in head[:2000])
    if format == "json" or (may_be_json and json_document.recognises(head)):
        records = json_document.read_records(texts, options)
        is_slacks = re.fullmatch(exports.SLACK_DAY, file.path.name)
        return exports.slack_day(records, file, options.notes) if is_slacks else records
    if format == "jsonl" or (may_be_json and json_lines.recognises(head)):
        return json_lines.records_of(split_lines(texts))
    lines = split_lines(texts)
    first = list(islice(lines, delimited.HEADER_LINES))
    if not format and whatsapp.recognises(first):
        return whatsapp.records_of(chain(first, lines))
    is_prose = not format and (kind or news.recognises(head) or press.is_proquests(head))
    if is_prose and not delimited.is_table(first, options):
        texts = (f"{line}\n" for line in chain(first, lines))
        return documents.records_of(partial(documents.of_text, texts, kind), file, options)
    return delimited.records_of(first, lines, options, name_of(file.source), by_name=False)
