"""The files to read in a folder."""

import re
from pathlib import Path

from topictide.sources.faults import InputError

_TWEETS = re.compile(r"tweets?(?:-part\d+)?\.js")
_DATA = re.compile(r"\.(?:[ct]sv|jsonl?|ndjson|xlsx|parquet|rss|atom|gz|bz2|xz|zst)$", re.I)
# Hidden files, Excel's locks, what macOS adds to a zip, and runs with their side files.
_NEVER = re.compile(r"^\.|^~\$|^__MACOSX$|\.tide(?:-[\w.]+)?$")


def files_in(folder: str) -> list[str]:
    """In order of name, subfolders included."""
    root = Path(folder)
    files = sorted(
        path
        for path in root.rglob("*")
        if not any(map(_NEVER.search, path.relative_to(root).parts)) and path.is_file()
    )
    # A Twitter archive also holds direct messages and contacts, which stay unopened.
    archives = {_archive_of(path, root) for path in files if _TWEETS.fullmatch(path.name)}
    wanted = [
        str(path)
        for path in files
        if _TWEETS.fullmatch(path.name) or not _is_rest_of_archive(path, archives)
    ]
    if not wanted:
        raise InputError("the folder has no files")
    return wanted


def must_be_data(path: str) -> bool:
    """Any other file, such as a README, is read only if its content turns out to be posts."""
    return bool(_DATA.search(path) or _TWEETS.fullmatch(Path(path).name))


def _archive_of(tweets: Path, root: Path) -> Path:
    folder = tweets.parent
    return folder.parent if folder.name == "data" and folder != root else folder


def _is_rest_of_archive(path: Path, archives: set[Path]) -> bool:
    return not archives.isdisjoint(path.parents) and not _DATA.search(path.name)
