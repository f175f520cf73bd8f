"""The HTML inside a post, as text, links and images."""

import re
from typing import Any, NamedTuple

from topictide.sources.faults import RowError

MAX_TAGS = 50_000  # the parser's time grows with the square of their depth
_UNSEEN = "script, style, template, .quote-inline"
# No space at a <span>: Mastodon splits hashtags and links across them.
_BLOCKS = (
    "p, br, hr, div, li, dt, dd, tr, td, th, h1, h2, h3, h4, h5, h6, blockquote, pre, "
    "figure, figcaption, section, article"
)
_LINKS = "a[href]:not(.mention):not(.hashtag):not([rel~=tag])"
_FURNITURE = "nav, aside, footer, body > header, noscript, button, svg"
_STATED = {
    "title": ('meta[property="og:title"]',),
    "date": (
        'meta[property$="published_time"], meta[name="date" i], meta[name$=".date" i]',
        'meta[name="citation_publication_date"], meta[name="citation_date"]',
        "time[datetime]",
    ),
    "author": ('meta[name="author" i]',),
}


class Content(NamedTuple):
    text: str
    links: tuple[str, ...] = ()
    images: tuple[str, ...] = ()


def read_page(html: str) -> tuple[str, dict[str, str]]:
    """A whole page's own text, in paragraphs, and the title, date and author that it states."""
    page, about = parsed(html), {}
    for role, selectors in _STATED.items():
        nodes = (node for selector in selectors for node in page.css(selector))
        values = (node.attrs.get("content") or node.attrs.get("datetime") for node in nodes)
        about[role] = next(filter(None, values), "")
    stated = re.search(r'"datePublished" *: *"([^"]+)"', html)
    about["date"] = stated[1] if stated else about["date"]
    title = " ".join("".join(node.text() for node in page.css("head title")).split())
    _flatten(page, f"{_UNSEEN}, {_FURNITURE}")
    main = next(
        found for tag in ("article", "main", "body", "html") if len(found := page.css(tag)) == 1
    )
    text, title = _paragraphs(main[0]), about["title"] or title
    return text.removeprefix(f"{title}\n\n"), about | {"title": title}


def read_paragraphs(html: str, unseen: str = "") -> str:
    _flatten(page := parsed(html), f"{_UNSEEN}, title, {unseen}".strip(", "))
    return _paragraphs(page)


def _paragraphs(node: Any) -> str:
    parts = (" ".join(part.split()) for part in node.text().split("\u2029"))
    return "\n\n".join(filter(None, parts))


def parsed(html: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    if html.count("<") > MAX_TAGS:
        raise RowError(f"holds more than {MAX_TAGS:,} HTML tags")
    return LexborHTMLParser(html)


def _flatten(page: Any, unseen: str) -> None:
    # Innermost first: a node is freed with its parent.
    for node in reversed(page.css(f":is({unseen})")):
        node.decompose()
    for node in page.css(_BLOCKS):
        node.insert_before("\u2029")
        node.insert_after("\u2029")


def read_html(html: str, unseen: str = "") -> Content:
    _flatten(page := parsed(f"<body>{html}"), f"{_UNSEEN}, {unseen}".strip(", "))

    def addresses(selector: str, attribute: str) -> tuple[str, ...]:
        values = (node.attributes.get(attribute) or "" for node in page.css(selector))
        return tuple(value for value in values if value.startswith(("http://", "https://")))

    text = " ".join(page.text().split())
    return Content(text, addresses(_LINKS, "href"), addresses("img", "src"))


def unescaped(text: str) -> str:
    """Only the three that platforms escape: a full decoding would spoil `&copy=1` in a link."""
    if "&" not in text:
        return text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
