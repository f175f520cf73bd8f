"""A page's title and image."""

import re
from contextlib import suppress

import httpx
from selectolax.lexbor import LexborHTMLParser

from topictide.previews.fetch import Page, Unreadable

LONGEST_TITLE = 300
_LONGEST_ADDRESS = 2_000
_MOST_TAGS = 5_000  # parsing is quadratic in the depth of nesting, and can't be interrupted
_BLANKS = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def preview(page: Page) -> tuple[str | None, str | None]:
    """Return OpenGraph's title and image, or else Twitter's, or else the page's own title."""
    if page.content is None:
        return None, page.url
    tree = _parsed(b"<".join(page.content.split(b"<", _MOST_TAGS)[:_MOST_TAGS]), page.charset)
    tags: dict[str, str] = {}
    for node in tree.css("meta[content]"):
        name = node.attributes.get("property") or node.attributes.get("name") or ""
        if content := _one_line(node.attributes["content"] or ""):
            tags.setdefault(name.lower(), content)
    own = tree.css_first("head > title")
    title = (
        tags.get("og:title") or tags.get("twitter:title") or _one_line(own.text() if own else "")
    )
    image = _web_address(page.url, tags.get("og:image") or tags.get("twitter:image"))
    if not title and not image:
        raise Unreadable("no title and no image")
    return title[:LONGEST_TITLE] or None, image


def _parsed(content: bytes, charset: str | None) -> LexborHTMLParser:
    if charset:
        with suppress(LookupError, ValueError):
            return LexborHTMLParser(content.decode(charset, "replace"))
    return LexborHTMLParser(content, encoding=True)


def _one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def _web_address(base: str, reference: str | None) -> str | None:
    if reference and len(reference) <= _LONGEST_ADDRESS:
        with suppress(httpx.InvalidURL, ValueError):
            url = httpx.URL(base).join(reference)
            return str(url) if url.scheme in ("http", "https") else None
    return None
