"""A file's bytes as text: decoded, in blocks or in lines."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

from topictide.sources.faults import (
    MAX_RECORD_CHARS,
    InputError,
    logger,
    printable,
    record_too_long,
)
from topictide.sources.formats.unpacking import compression_of

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# What Excel saves where the script isn't Latin. Only there do bytes outside ASCII come in runs.
_OTHER_SCRIPTS = {
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "cp874": "Thai (Windows-874)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
}
_LEGACY_NAMES = {"cp1252": "Windows-1252", **_OTHER_SCRIPTS}
_CELL = re.compile(rb'[\x80-\xff][^\x00-\x1f,;"]*')
_RUN = re.compile(rb"[\x80-\xff]{4}")
_NOT_ASCII = re.compile(rb"[\x80-\xff]{1,1000}(?![\x80-\xbf])(?:[^\r\n]{0,1000}[\x00-\x7f]{2})?")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_SAVE_AS = "save it as CSV or JSON Lines in UTF-8"
_OTHER_FILES = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel or Word file",
    b"%PDF-": "a PDF file",
    b"SQLite format 3": "a database or a run",
    b"7z\xbc\xaf": "a 7z archive",
    b"Rar!\x1a": "a RAR archive",
}
_WEB_PAGE = re.compile(rb"\s*<(?:!doctype html|html[\s>])", re.IGNORECASE)


def decode(blocks: Iterable[bytes], source: str) -> Iterator[str]:
    """Blocks of text with every line end as "\\n", and without NULs or a byte-order mark."""
    encoding = decoder = None
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    for number, block in enumerate(blocks):
        if number == 0:
            _refuse_other_files(block)
        # ASCII says nothing about the encoding, and the first accent may be far down.
        if decoder is None and not block.isascii():
            encoding = _encoding(block)
            decoder = codecs.getincrementaldecoder(encoding)("replace")
        text = decoder.decode(block) if decoder else block.decode("ascii")
        if number == 0:
            text = text.lstrip("\ufeff")
            _refuse_binary(text[:4096].rstrip("\0"))
        yield newlines.decode(text.replace("\0", "") if "\0" in text else text)
    if encoding in _LEGACY_NAMES:
        logger.warning(
            "%s: read as %s; if letters look wrong, save it as UTF-8",
            *(printable(source), _LEGACY_NAMES[encoding]),
        )
    yield newlines.decode("", final=True)


def split_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Lines without their ends. `str.splitlines` would also split at U+2028 inside a post."""
    unfinished = ""
    row = 1
    for block in blocks:
        lines = block.split("\n")
        lines[0] = unfinished + lines[0]
        if len(lines[0]) > MAX_RECORD_CHARS:
            raise record_too_long(row)
        unfinished = lines.pop()
        row += len(lines)
        yield from lines
    if unfinished:
        yield unfinished


def _refuse_other_files(head: bytes) -> None:
    for signature, kind in _OTHER_FILES.items():
        if head.startswith(signature):
            raise InputError(f"is {kind}; {_SAVE_AS}")
    if head[257:262] == b"ustar" and b"\0" in head[:257]:
        raise InputError("is a tar archive; unpack it, and name the folder")
    if compression := compression_of(head):
        raise InputError(f"is compressed twice ({compression} inside); unpack it once")
    if _WEB_PAGE.match(head):
        raise InputError("is a web page; perhaps a download failed")


def _refuse_binary(head: str) -> None:
    if len(_CONTROL.findall(head)) > 8 + len(head) // 20:
        raise InputError(f"is not a text file; {_SAVE_AS}")


def _encoding(block: bytes) -> str:
    from charset_normalizer import from_bytes

    # The sample ends within the first line that isn't ASCII, so that a damaged byte further down
    # spoils one character and not the file. An even length keeps UTF-16 whole.
    end = next(_NOT_ASCII.finditer(block)).end()
    sample = block[: end - end % 2] if block[end - 1] < 0x80 else block[:end]
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    # Not `best()`: it ranks by likeness to prose, and takes some emoji-laden UTF-8 for cp1252.
    encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default="")
    if not encoding.startswith("utf"):
        cells = _CELL.findall(block)[:1000]
        if 2 * sum(_RUN.search(cell) is not None for cell in cells) > len(cells):
            best = from_bytes(b" ".join(cells), cp_isolation=[*_OTHER_SCRIPTS]).best()
            encoding = best.encoding if best else encoding
    if not encoding:
        raise InputError(f"is not text in a known encoding; {_SAVE_AS}")
    return encoding
