"""Choose a file's container by its content."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from topictide.sources import delimited, json_document, json_lines
from topictide.sources.base import InputError, Record
from topictide.sources.decoding import decode, read_bytes
from topictide.sources.options import InputOptions

FORMATS = {
    "csv": delimited.read_records,
    "tsv": delimited.read_records,
    "jsonl": json_lines.read_records,
    "json": json_document.read_records,
}
# Tried in order. Any other text is taken for a table.
_RECOGNISERS = {"json": json_document.recognises, "jsonl": json_lines.recognises}


def check_file(path: str) -> None:
    try:
        Path(path).stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError("no such file") from None
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}") from None
    if Path(path).is_dir():
        raise InputError("is a folder; name the files in it")


def read_records(path: str, options: InputOptions) -> Iterator[Record]:
    blocks = decode(read_bytes(path), path)
    head = next(blocks)
    recognised = (name for name, recognises in _RECOGNISERS.items() if recognises(head))
    read = FORMATS[options.format or next(recognised, "csv")]
    return read(chain([head], blocks), options, path)
