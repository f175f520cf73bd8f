"""Records from pandas and polars frames, from Parquet by way of polars, and from dicts."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from topictide.sources.faults import InputError, check_length
from topictide.sources.fields.cells import is_blank
from topictide.sources.fields.columns import Columns
from topictide.sources.options import InputOptions
from topictide.sources.record import Record

_BATCH_ROWS = 10_000


def frame_records(source: object, options: InputOptions) -> Iterator[Record] | None:
    """None if `source` is no frame. Whoever holds a frame has imported its library."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if pandas and isinstance(source, pandas.DataFrame):
        return _numbered(_pandas_rows(source, options))
    if polars and isinstance(source, polars.DataFrame | polars.LazyFrame):
        return _numbered(_polars_rows(source, polars, "the frame can't be collected"))
    return None


def parquet_records(path: Path) -> Iterator[Record]:
    import polars

    frame = polars.scan_parquet(path.resolve(), glob=False, hive_partitioning=False)
    for row, fields in _numbered(_polars_rows(frame, polars, "the Parquet data can't be read")):
        check_length(row, fields.values())
        yield row, fields


def _numbered(rows: Iterator[dict[str, Any]]) -> Iterator[tuple[int, dict[str, Any]]]:
    numbered = enumerate(rows, 1)
    return ((row, fields) for row, fields in numbered if not all(map(is_blank, fields.values())))


def dict_records(items: Iterable[object]) -> Iterator[Record]:
    for row, item in enumerate(items, 1):
        yield row, item if isinstance(item, Mapping) else f"not a dict but {type(item).__name__}"


def _pandas_rows(frame: Any, options: InputOptions) -> Iterator[dict[str, Any]]:
    columns: dict[str, Any] = {}
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    for name, cells in (*frame.items(), *((x.name, x) for x in levels if x.name is not None)):
        columns.setdefault(str(name), cells)
    for level in levels:
        is_time = level.dtype.kind == "M" or level.inferred_type in ("period", "date")
        found = Columns(list(columns), options).paths
        if is_time and found["time"][:1] in ([], found["year"], found["month"], found["day"]):
            columns["time"] = level
    for values in zip(*columns.values(), strict=True):
        yield dict(zip(columns, values, strict=True))


def _polars_rows(frame: Any, polars: Any, fault: str) -> Iterator[dict[str, Any]]:
    try:
        is_lazy = isinstance(frame, polars.LazyFrame)
        for batch in frame.collect_batches(chunk_size=_BATCH_ROWS) if is_lazy else [frame]:
            yield from batch.iter_rows(named=True)
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException, OSError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{fault}: {cause[:200]}") from error
