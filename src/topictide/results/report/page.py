"""Fill the templates."""

import base64
import gzip
import hashlib
import os
from importlib.resources import files
from pathlib import Path

import jinja2
import msgspec

from topictide.errors import TopictideError
from topictide.pipeline import outputs
from topictide.results.report.contents import Room, contents
from topictide.results.stories import Stories
from topictide.store.database import Database

_LARGEST_DATA = 14_500_000  # leaves the scripts room in a page of 15 MB
_SUMMARY_STORIES = 10
# Joined in this order into one scope, where each script builds on those before it.
_SCRIPTS = """
    wording dom model axis strip lanes posts summaries dendrogram
    search slot overview story terms hierarchy about main"""
_STYLES = "base controls charts lanes dendrogram summaries views"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("topictide.results.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["number"] = "{:,}".format


def write(database: Database, out: str | os.PathLike[str] | None, title: str | None) -> Path:
    """Write the report. A failure leaves an older file as it was."""
    if not isinstance(title, str | None):
        raise TopictideError(f"--title {title!r:.100}: give a text")
    with database.reading() as session:
        if out is None:
            out = (database.path or Path("report")).with_suffix(".html")
        path = outputs.destination(out, database.path, session)
        if path.suffix.lower() not in (".html", ".htm"):
            raise TopictideError(f"-o {out}: the name must end in .html")
        with outputs.replacing(path) as file:
            file.write(_page(Stories(session, str(database)), database.path, title).encode())
    return path


def _page(stories: Stories, path: Path | None, title: str | None) -> str:
    # A page is sent to others, so it gives the run's name but not its folder.
    file = _encodable(path.name if path else "RUN")
    title = _encodable(title or (f"Stories in {path.stem}" if path else "Stories"))
    room = Room()
    while True:
        data = contents(stories, file, room)
        data["title"] = title
        packed = base64.b64encode(gzip.compress(msgspec.json.encode(data), 6, mtime=0)).decode()
        if len(packed) <= _LARGEST_DATA or data["held"]["stories"] <= 1:
            break
        used = (data["held"]["rows"], data["held"]["posts"], room.leaves)
        shrink = 0.9 * _LARGEST_DATA / len(packed)
        room = Room(*(max(int(min(pair) * shrink), 1) for pair in zip(room, used, strict=True)))
    script = _joined("scripts/{}.js", _SCRIPTS)
    return _TEMPLATES.get_template("page.html").render(
        data,
        packed=packed,
        style=_joined("styles/{}.css", _STYLES),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def summary(database: Database) -> str:
    """Return a piece of HTML with the run's size and its largest stories."""
    with database.reading() as session:
        stories = Stories(session, str(database))
        overview, slots, settings = stories.shown(stories.overview), stories.slots, stories.settings
    return _TEMPLATES.get_template("summary.html").render(
        name=_encodable(database),
        settings=settings,
        slots=slots.to_dicts(),
        stories=len(overview),
        top=overview.sort("posts", descending=True, maintain_order=True)[
            :_SUMMARY_STORIES
        ].to_dicts(),
        clock="%Y-%m-%d %H:%M" if settings.slot.endswith(("m", "h")) else "%Y-%m-%d",
    )


def _joined(pattern: str, names: str) -> str:
    folder = files(__package__)
    return "".join(
        folder.joinpath(pattern.format(name)).read_text("utf-8") for name in names.split()
    )


def _encodable(text: object) -> str:
    """File names and arguments can hold lone surrogates."""
    return str(text).encode(errors="replace").decode()
