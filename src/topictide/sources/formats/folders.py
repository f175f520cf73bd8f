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
from topictide.sources.notes import Notes
from topictide.sources.options import InputOptions
from topictide.sources.record import File

# Why a file stays unopened.
_NEVER = {
    "hidden or temporary": re.compile(r"(?:^|/)(?:\.(?!\.?/)|~\$|__MACOSX/)"),
    "a run": re.compile(r"(?i)\.tide$"),
    "a picture, video or sound": re.compile(
        r"(?i)\.(?:jpe?g|png|gif|webp|heic|mp[34]|m4a|mov|opus|ogg|aac|wav)$"
    ),
}
# A zip lists its folders too, and the run that is being written may lie in the input's folder.
_NO_FILE = re.compile(r"(?i)/$|\.tide-[\w.]+$")
_POSTS = re.compile(rf"{exports.DATA}|{exports.TWEETS}|{documents.NAME}|.*\.(?:doc|odt)", re.I)


def must_be_read(file: File) -> bool:
    """Any other file, such as a README, is read only if its content turns out to be posts."""
    return bool(_POSTS.fullmatch(file.path.name)) and not documents.is_readme(file)


def in_folder(folder: str, options: InputOptions) -> Iterator[File]:
    root = Path(folder)
    return _files(_walk(root, options.notes), root, root.joinpath, options)


def _walk(root: Path, notes: Notes) -> Iterator[str]:
    """A link to a folder is not followed, since it can lead anywhere, or in a circle."""

    def unlisted(error: OSError) -> None:
        notes.unread[f"a folder that can't be listed: {error.strerror}"].append(error.filename)

    for at, folders, names in os.walk(root, onerror=unlisted):
        for path in (Path(at, name) for name in sorted(folders + names)):
            if path.is_file():
                yield path.relative_to(root).as_posix()
            elif not path.is_dir():
                notes.unread["a broken link, a pipe or a device"].append(str(path))
            elif path.is_symlink():
                notes.unread["a link to a folder; give it by its name"].append(str(path))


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
    names = [name for name in found if not _NO_FILE.search(name)]
    names.sort(key=lambda name: name.replace("/", "\0"))
    reasons = {name: why for why, sign in _NEVER.items() for name in filter(sign.search, names)}
    side_files = exports.side_files([name for name in names if name not in reasons], path_of)
    reasons |= dict.fromkeys(side_files, "an export's contacts, settings or attachments")
    for name in filter(reasons.__contains__, names):
        options.notes.unread[reasons[name]].append(f"{root / name.lstrip('/')}")
    if not (names := [name for name in names if name not in reasons]):
        raise InputError("has no files of text")
    top = f"{names[0].partition('/')[0]}/"
    top = top if names[-1].startswith(top) and not root.is_dir() else ""
    folder = top or root.resolve().name
    order = documents.order_of(names, folder, options)
    for name in names:
        yield File(f"{root / name.lstrip('/')}", path_of(name), name[len(top) :], folder, order)
