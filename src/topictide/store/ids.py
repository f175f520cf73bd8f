"""What a post's id says of where it came from."""

import re
from hashlib import blake2b

from topictide.records import Post

_PASSAGE = re.compile(r"#\d+$")
_VARIANT = re.compile(r"~[0-9a-f]{8}$")
# A row's number, perhaps after a word. Other files have the same ones.
_SERIAL = re.compile(r"\D{0,20}(\d{1,7})")


def document_of(id: str) -> str:
    """Return the id without the number that `--passages` adds."""
    return _PASSAGE.sub("", id)


def as_given(id: str) -> str:
    return _VARIANT.sub("", id)


def variant(id: str, text: str) -> str:
    """Return an id for a post whose own is taken by another of the same time."""
    return f"{id}~{blake2b(text.encode(), digest_size=4).hexdigest()}"


def serial(id: str) -> int | None:
    found = _SERIAL.fullmatch(document_of(id))
    return int(found[1]) if found else None


def is_path(id: str, source: str) -> bool:
    """Say if the post is a file, whose id is its path from the folder that was given."""
    return f"/{source}".replace("\\", "/").endswith(f"/{document_of(as_given(id))}")


def without_folders(id: str, source: str) -> str:
    """Return the id as it may be sent on."""
    is_absolute = re.match(r"[/~]|[A-Za-z]:[/\\]|\\\\|file:", id)
    return re.split(r"[/\\]", id)[-1] if is_absolute or is_path(id, source) else id


def identity(post: Post) -> str:
    """Return what tells a post from all others, whichever file it comes in."""
    if post.platform:
        return f"{post.platform} {post.id}"
    id = as_given(post.id)
    if serial(id) is None and not is_path(id, post.source):
        return f" {id} {post.time}"
    return f" {id.rpartition('/')[2]} {post.time} {post.full_text}"


def fingerprints(time: int, source: str, row: int, text: str, author: str | None) -> list[int]:
    """Return two numbers that know a record again without its id: by its row, and by its text."""
    name = re.split(r"[/\\]", source)[-1]
    return [digest(f"{time} {row} {name}"), digest(f"{time} by {author or ''}: {text}")]


def digest(text: str) -> int:
    return int.from_bytes(
        blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True
    )
