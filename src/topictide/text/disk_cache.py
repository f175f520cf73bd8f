"""Keep a table that is slow to build beside the package's compiled code, if that can be written."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.util import cache_from_source, find_spec
from pathlib import Path

import polars as pl

_FOLDER = Path(cache_from_source(__file__)).parent


def cached(name: str, modules: Iterable[str], build: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """Return what `build` returns. It is built again when one of these modules has changed."""
    file = _FOLDER / f"{name}.{_edition(modules)}.arrow"
    with suppress(OSError, pl.exceptions.PolarsError):
        return pl.read_ipc(file.read_bytes())
    table = build()
    draft = file.with_suffix(f".{os.getpid()}-{threading.get_ident()}")
    with suppress(OSError):
        _FOLDER.mkdir(parents=True, exist_ok=True)
        for outdated in _FOLDER.glob(f"{name}.*"):
            outdated.unlink()
        draft.write_bytes(table.write_ipc(None, compression="lz4").getvalue())
        draft.replace(file)
    return table


def _edition(modules: Iterable[str]) -> str:
    files = [Path(spec.origin).stat() for spec in map(find_spec, modules) if spec and spec.origin]
    stamps = repr([(file.st_size, file.st_mtime_ns) for file in files])
    return hashlib.blake2b(stamps.encode(), digest_size=8).hexdigest()
