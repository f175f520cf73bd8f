"""The way in: any source, as posts."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from topictide.errors import TopictideError
from topictide.records import Post, Skipped
from topictide.sources.converting import to_posts
from topictide.sources.faults import Ambiguous, InputError, NoTimes, printable, quoted, warn
from topictide.sources.fields.cells import as_text
from topictide.sources.fields.times import is_valid_format
from topictide.sources.formats import files, folders
from topictide.sources.formats.frames import dict_records, frame_records
from topictide.sources.options import NONE, InputOptions
from topictide.sources.record import File, Record


def read_posts(source: Any, options: InputOptions) -> Iterator[Post | Skipped]:
    """Stream one `Post` or `Skipped` for each record of files, folders, a frame or dicts.

    Paths are checked at once. Other faults of a whole input raise `TopictideError` while it is
    read, some only at its end, so commit nothing before the iterator is spent.
    """
    check_options(options)
    time_field = options.time_field or (options.earlier and options.earlier.time_field)
    if str(time_field or "").lower() == NONE:
        options = replace(options, time_field=None, undated=True)
    # `conclude` returns None, so it runs once, after the last item.
    return chain(_items(source, options), iter(options.notes.conclude, None))


def _items(source: Any, options: InputOptions) -> Iterator[Post | Skipped]:
    if isinstance(source, str | os.PathLike):
        return _read_files([source], options)
    if (records := frame_records(source, options)) is not None:
        return _posts(records, options, "<frame>")
    if not isinstance(source, Iterable) or isinstance(source, Mapping | bytes):
        raise TopictideError(
            f"can't read posts from a {type(source).__name__}; "
            "give a path, a list of paths, a pandas or polars frame, or a list of dicts"
        )
    items = iter(source)
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | os.PathLike):
        return _read_files([*first, *items], options)
    return _posts(dict_records(chain(first, items)), options, "<records>")


def check_options(options: InputOptions) -> None:
    if options.format is not None and options.format not in files.FORMATS:
        known = ", ".join(files.FORMATS)
        raise TopictideError(f"unknown --format {quoted(options.format)}; use one of {known}")
    try:
        b"a".decode(options.encoding or "utf-8", "replace")
    except (LookupError, ValueError, TypeError):
        raise TopictideError(
            f"unknown --encoding {quoted(options.encoding)}; use one such as utf-8 or cp1250"
        ) from None
    if options.time_format and not is_valid_format(options.time_format):
        raise TopictideError(
            f"--time-format {quoted(options.time_format)} isn't valid; "
            "use strptime codes, such as '%d/%m/%Y %H:%M'"
        )


def _read_files(given: list[Any], options: InputOptions) -> Iterator[Post | Skipped]:
    if not all(isinstance(path, str | os.PathLike) for path in given):
        raise TopictideError("the list mixes paths with other things; give paths or dicts")
    paths = [os.fsdecode(path) for path in given]
    for path in paths:
        with naming(path):
            files.check_file(path)
    return chain.from_iterable(_read(file, options) for file in folders.as_given(paths, options))


def _read(file: File, options: InputOptions) -> Iterator[Post | Skipped]:
    # A folder can be given along with its own subfolder, or hold a link to one of its files.
    if isinstance(file.path, Path) and file.path.is_file():
        if (real := os.path.realpath(file.path)) in options.notes.files:
            options.notes.unread["given twice, and read once"].append(file.source)
            return
        options.notes.files.add(real)
    with naming(name := files.name_of(file.source)), ExitStack() as stack:
        records, members = files.contents(file, options, stack)
        if records is not None:
            yield from to_posts(records, options, as_text(name))
        elif members is not None:
            yield from _read_folder(members, options, name)


def _read_folder(members: Iterator[File], options: InputOptions, name: str) -> Iterator[Any]:
    """A file that can't be read costs no other."""
    count, lost, passed, untimed = 0, list[str](), list[str](), list[File]()

    def attempt(file: File, options: InputOptions, is_last: bool) -> Iterator[Any]:
        try:
            yield from _read(file, options)
        except TopictideError as error:
            if isinstance(cause := error.__context__, Ambiguous):
                raise
            if isinstance(cause, NoTimes) and folders.must_be_read(file) and not is_last:
                untimed.append(file)
                options.notes.files.discard(os.path.realpath(file.source))
            # A collector leaves an empty file for an hour without posts.
            elif folders.must_be_read(file) and str(cause) not in ("is empty", "has no records"):
                yield Skipped(as_text(file.source), 0, printable(f"unreadable file: {cause}"))
                lost.append(str(error))
            else:
                passed.append(str(error))
                options.notes.unread["no posts in it"].append(f"{file.source} ({cause})")

    timed = replace(options, needs_times=True)
    for file in members:
        count += 1
        yield from attempt(file, timed, False)
    # Beside posts with times, a table without them is more likely a list of accounts.
    for file in untimed:
        yield from attempt(file, timed if options.notes.times else options, True)
    if len(faults := lost + passed) == count:
        raise InputError(f"no file in it holds posts ({faults[0]})")
    if lost:
        warn(name, f"skipped {len(lost)} of its {count} files, which can't be read ({lost[0]})")


def _posts(records: Iterator[Record], options: InputOptions, name: str) -> Iterator[Post | Skipped]:
    with naming(name):
        yield from to_posts(records, options, name)


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        shown = name if len(name) <= 300 else f"{name[:300]}..."
        raise TopictideError(printable(f"{shown}: {error}")) from error.__cause__
