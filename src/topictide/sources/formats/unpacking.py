"""A file's bytes, or those of standard input, decompressed."""

import bz2
import gzip
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from topictide.sources.faults import InputError, damage_as

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STDIN = "-"
BLOCK_BYTES = 1 << 18
MAX_RATIO = 500
FREE_BYTES = 64_000_000  # this much may expand at any ratio
_TOO_PACKED = f"expands to more than the limit of {MAX_RATIO} times its size; unpack it first"
DAMAGED_ZIP = "the workbook or zip archive is damaged; save or copy it again"
_CORRUPT = "is cut short or corrupt; copy it again"
_UNPACKING_ERRORS = (zlib.error, zipfile.BadZipFile, lzma.LZMAError, zstd.ZstdError)
_READ_AHEAD = 1 << 17  # what a decompressor may have taken and not yet expanded
_LONG_WINDOW: Any = {zstd.DecompressionParameter.window_log_max: 31}  # Reddit's dumps need it
_COMPRESSIONS: dict[str, tuple[bytes, Any]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh[1-9](?:1AY&SY|\x17rE8P)", bz2.open),
    "xz": (rb"\xfd7zXZ", lzma.open),
    "zstd": (rb"\x28\xb5\x2f\xfd|[P-_]\x2a\x4d\x18", partial(zstd.open, options=_LONG_WINDOW)),
}


def compression_of(head: bytes) -> str | None:
    return next((name for name, (start, _) in _COMPRESSIONS.items() if re.match(start, head)), None)


def read_bytes(path: Path | zipfile.Path | None) -> Iterator[bytes]:
    """Decompressed blocks, which end with a line unless it is very long. None is standard input."""
    compression = None
    try:
        with nullcontext(sys.stdin.buffer) if path is None else path.open("rb") as file:
            raw = _Counted(head := file.read(16), file)
            if (compression := compression_of(head)) and not isinstance(path, zipfile.Path):
                yield from _within_ratio(_blocks(_COMPRESSIONS[compression][1](raw)), raw)
            else:
                yield from _blocks(raw)
    except RuntimeError:
        raise InputError("has a password, or is packed in a rare way; unpack it") from None
    except (EOFError, OSError, ValueError, *_UNPACKING_ERRORS) as error:
        if isinstance(error, OSError) and error.errno:
            raise InputError(f"can't be read: {error.strerror}") from None
        if "memory" in str(error):
            raise InputError(f"there is too little memory for its {compression} window") from None
        raise InputError(f"the {compression or 'zip'} data {_CORRUPT}") from None


def open_zip(path: Path, origin: Path | zipfile.Path) -> zipfile.ZipFile:
    """A workbook or document inside a zip counts by the room that it takes there."""
    with damage_as(DAMAGED_ZIP):
        archive = zipfile.ZipFile(path)
    limit = max(FREE_BYTES, MAX_RATIO * path.stat().st_size)
    if isinstance(origin, zipfile.Path):
        limit = MAX_RATIO * origin.root.getinfo(origin.at).compress_size
    if sum(member.file_size for member in archive.infolist()) > limit:
        archive.close()
        raise InputError(_TOO_PACKED)
    return archive


def _blocks(stream: Any) -> Iterator[bytes]:
    while block := stream.read(BLOCK_BYTES):
        yield block + stream.readline(BLOCK_BYTES)


def _within_ratio(blocks: Iterator[bytes], raw: "_Counted") -> Iterator[bytes]:
    """Hold suspect blocks back, so that no time goes into parsing what is then refused."""
    held: list[bytes] = []
    total = released = 0
    for block in blocks:
        held.append(block)
        total += len(block)
        if total <= MAX_RATIO * (raw.count - _READ_AHEAD):
            yield from held
            held, released = [], total
        elif total - released > FREE_BYTES:
            raise InputError(_TOO_PACKED)
    yield from held


class _Counted:
    """A file or a pipe with its `head` put back, which counts the bytes that it gives."""

    def __init__(self, head: bytes, file: Any) -> None:
        self._head, self._file, self.readline, self.count = head, file, file.readline, 0

    def read(self, size: int) -> bytes:
        data = self._head[self.count : self.count + size]
        data += self._file.read(size - len(data))
        self.count += len(data)
        return data
