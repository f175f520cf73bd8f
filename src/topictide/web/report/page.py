"""Fill the templates."""

import base64
import gzip
import hashlib
import math
import os
import shlex
from collections.abc import Sequence
from pathlib import Path

import msgspec

from topictide.errors import TopictideError
from topictide.pipeline import outputs
from topictide.queries.fields import names_of
from topictide.queries.stories import Stories, opened
from topictide.store.database import Database
from topictide.web import modules
from topictide.web.report import scan
from topictide.web.report.contents import Contents, Part, Room
from topictide.web.report.words import Shown, index, shown_texts

_LARGEST_DATA = 14_500_000  # leaves the scripts room in a page of 15 MB
_SHARE_OF_WORDS = 0.45
_MOST_WORDS = 2_800_000  # about as many as fit that share
_SUMMARY_STORIES = 10


def write(
    database: Database,
    out: str | os.PathLike[str] | None,
    title: str | None,
    by: str | Sequence[str] | None,
) -> Path:
    """Write the report. A failure leaves an older file as it was."""
    if not isinstance(title, str | None):
        raise TopictideError(f"--title {title!r:.100}: give a text")
    fields = None if by is None else names_of(by)
    if out is None:
        out = (database.path or Path("report")).with_suffix(".html")
    path = outputs.destination(out, database)
    if path.suffix.lower() not in (".html", ".htm"):
        raise TopictideError(f"-o {out}: the name must end in .html")
    with opened(database) as stories, outputs.replacing(path) as file:
        file.write(_page(stories, database.path, title, fields).encode())
    return path


def _page(stories: Stories, path: Path | None, title: str | None, by: Sequence[str] | None) -> str:
    # A page is sent to others, so it gives the run's name but not its folder.
    file = shlex.quote(_encodable(path.name if path else "RUN"))
    title = _encodable(title or (f"Stories in {path.stem}" if path else "Stories"))
    posts = scan.take(stories, by)
    contents, room = Contents(stories, posts), Room()
    parts = contents.parts(room)
    every, words = _words(stories, posts, parts)
    limit = _LARGEST_DATA - len(words)
    while True:
        core = parts["core"] = parts["core"] | {"file": file, "title": title, "every": every}
        packed = {name: _packed(part) for name, part in parts.items()}
        size, held = sum(map(len, packed.values())), core["held"]
        if size <= limit or max(room) == 1:
            break
        used = Room(held["rows"], held["posts"], held["topics"])
        room = Room(
            *(max(int(0.9 * limit / size * min(n)), 1) for n in zip(room, used, strict=True))
        )
        parts = contents.parts(room)
    if room != Room():  # It now shows fewer words.
        words = _packed(index(stories, posts, Shown({*shown_texts(parts)}), every))
    script = modules.script("report.js")
    return modules.TEMPLATES.get_template("report.html").render(
        core,
        packed=packed | {"words": words},
        style=modules.style(),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _words(stories: Stories, posts: scan.Scan, parts: dict[str, Part]) -> tuple[int, str]:
    """Pack the words of all the posts, or else of one in as few as will fit."""
    texts, shown = posts.quotable.select("place", "words").unique(), Shown({*shown_texts(parts)})
    every = max(math.ceil(texts["words"].list.len().sum() / _MOST_WORDS), 1)
    while True:
        packed = _packed(index(stories, posts, shown, every))
        excess = len(packed) / (_SHARE_OF_WORDS * _LARGEST_DATA)
        if excess <= 1 or every > len(posts.posts):
            return every, packed
        every = math.ceil(every * excess)


def _packed(part: Part) -> str:
    return base64.b64encode(gzip.compress(msgspec.json.encode(part), 6, mtime=0)).decode()


def summary(database: Database) -> str:
    """Return a piece of HTML with the run's size and its largest stories."""
    with opened(database) as stories:
        overview, slots, settings = stories.shown(stories.table), stories.slots, stories.settings
    return modules.TEMPLATES.get_template("summary.html").render(
        name=_encodable(database),
        settings=settings,
        slots=slots.to_dicts(),
        stories=len(overview),
        top=overview.sort("posts", descending=True, maintain_order=True)[
            :_SUMMARY_STORIES
        ].to_dicts(),
        clock="%Y-%m-%d %H:%M" if settings.slot.endswith(("m", "h")) else "%Y-%m-%d",
    )


def _encodable(text: object) -> str:
    """File names and arguments can hold lone surrogates."""
    return str(text).encode(errors="replace").decode()
