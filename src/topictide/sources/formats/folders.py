"""The files to read in a folder or a zip archive."""

import os
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from topictide.sources.faults import InputError
from topictide.sources.formats import documents, exports
from topictide.sources.options import InputOptions
from topictide.sources.record import File

# Hidden files, Office's locks, what macOS adds to a zip, runs with their side files, and media.
_NEVER = re.compile(
    r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX/)|/$"
    r"|\.(?:tide(?:-[\w.]+)?|jpe?g|png|gif|webp|heic|mp[34]|m4a|mov|opus|ogg|aac|wav)$",
    re.IGNORECASE,
)
_POSTS = re.compile(rf"{exports.DATA}|{exports.TWEETS}|{documents.NAME}|.*\.(?:doc|odt)", re.I)


def must_be_read(file: File) -> bool:
    """Any other file, such as a README, is read only if its content turns out to be posts."""
    return bool(_POSTS.fullmatch(file.path.name)) and not documents.is_readme(file)


def in_folder(folder: str, options: InputOptions) -> Iterator[File]:
    root = Path(folder)
    found = (Path(at, name) for at, _, names in os.walk(root) for name in names)
    names = (path.relative_to(root).as_posix() for path in found if path.is_file())
    return _files(names, root, root.joinpath, options)


def in_zip(archive: zipfile.ZipFile, source: str, options: InputOptions) -> Iterator[File]:
    """A zip of one folder gives its documents the ids that the folder would."""
    return _files(archive.namelist(), Path(source), partial(zipfile.Path, archive), options)


def as_given(paths: list[str], options: InputOptions) -> list[File]:
    """Files named one by one are told apart by their ways from the folder that has them all."""
    ways = [Path(os.path.abspath(path)).as_posix() for path in paths]  # noqa: PTH100
    root = posixpath.commonpath([posixpath.dirname(way) for way in ways])
    names, folder = [way[len(root) :].lstrip("/") for way in ways], posixpath.basename(root)
    order = documents.order_of(names, folder, options)
    return [File(p, Path(p), name, folder, order) for p, name in zip(paths, names, strict=True)]


def _files(
    found: Iterable[str], root: Path, path_of: Callable[[str], Any], options: InputOptions
) -> Iterator[File]:
    """In order of name, subfolders included."""
    wanted = exports.without_side_files([name for name in found if not _NEVER.search(name)])
    if not (names := sorted(wanted, key=lambda name: name.replace("/", "\0"))):
        raise InputError("has no files of text")
    top = f"{names[0].partition('/')[0]}/"
    top = top if names[-1].startswith(top) and not root.is_dir() else ""
    folder = top or root.resolve().name
    order = documents.order_of(names, folder, options)
    for name in names:
        yield File(f"{root / name.lstrip('/')}", path_of(name), name[len(top) :], folder, order)
