"""A page's title and image."""

import re
from contextlib import suppress

import httpx
from selectolax.lexbor import LexborHTMLParser

from topictide.pipeline.previews.fetch import Page, Unreadable

LONGEST_TITLE = 300
_LONGEST_ADDRESS = 2_000
_MOST_PARSED = 50_000
_TAGS = re.compile(rb"<meta\s[^<]*>|<title[^<]*</title>", re.IGNORECASE)
_BLANKS = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


def preview(page: Page) -> tuple[str | None, str | None]:
    """Return OpenGraph's title and image, or else Twitter's, or else the page's own title."""
    if page.content is None:
        return None, page.url
    tree = _parsed(page.content, page.charset)
    tags: dict[str, str] = {}
    for node in tree.css("meta[content]"):
        name = node.attributes.get("property") or node.attributes.get("name") or ""
        if content := _one_line(node.attributes["content"] or ""):
            tags.setdefault(name.lower(), content)
    own = tree.css_first("title")
    title = (
        tags.get("og:title") or tags.get("twitter:title") or _one_line(own.text() if own else "")
    )
    image = _web_address(page.url, tags.get("og:image") or tags.get("twitter:image"))
    if not title and not image:
        raise Unreadable("no title and no image")
    return title[:LONGEST_TITLE] or None, image


def _parsed(content: bytes, charset: str | None) -> LexborHTMLParser:
    """Parse only the tags that matter: a hostile page can take a parser minutes, uninterrupted."""
    # The header's charset goes first, where it overrides the page's own.
    declared = f'<meta charset="{charset}">'.encode() if charset else b""
    return LexborHTMLParser(
        declared + b"".join(_TAGS.findall(content))[:_MOST_PARSED], encoding=True
    )


def _one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


def _web_address(base: str, reference: str | None) -> str | None:
    if reference and len(reference) <= _LONGEST_ADDRESS:
        with suppress(httpx.InvalidURL, ValueError):
            url = httpx.URL(base).join(reference)
            return str(url) if url.scheme in ("http", "https") else None
    return None
