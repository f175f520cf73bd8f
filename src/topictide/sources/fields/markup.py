"""The HTML inside a post, as text, links and images."""

from typing import NamedTuple

from topictide.sources.faults import RowError

MAX_TAGS = 50_000  # the parser's time grows with the square of their depth
_UNSEEN = "script, style, template, .quote-inline"
# No space at a <span>: Mastodon splits hashtags and links across them.
_BLOCKS = (
    "p, br, hr, div, li, dt, dd, tr, td, th, h1, h2, h3, h4, h5, h6, blockquote, pre, "
    "figure, figcaption, section, article"
)
_LINKS = "a[href]:not(.mention):not(.hashtag):not([rel~=tag])"


class Content(NamedTuple):
    text: str
    links: tuple[str, ...] = ()
    images: tuple[str, ...] = ()


def read_html(html: str) -> Content:
    from selectolax.lexbor import LexborHTMLParser

    if html.count("<") > MAX_TAGS:
        raise RowError(f"holds more than {MAX_TAGS:,} HTML tags")
    page = LexborHTMLParser(f"<body>{html}")
    # Innermost first: a node is freed with its parent.
    for node in reversed(page.css(_UNSEEN)):
        node.decompose()
    for node in page.css(_BLOCKS):
        node.insert_before(" ")
        node.insert_after(" ")

    def addresses(selector: str, attribute: str) -> tuple[str, ...]:
        values = (node.attributes.get(attribute) or "" for node in page.css(selector))
        return tuple(value for value in values if value.startswith(("http://", "https://")))

    text = " ".join(page.text().split())
    return Content(text, addresses(_LINKS, "href"), addresses("img", "src"))
