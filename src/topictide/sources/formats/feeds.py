"""RSS and Atom. A feed is both a container and a platform, so its records are found posts."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import urljoin

from topictide.records import Post
from topictide.sources.faults import InputError, RowError, damage_as, warn
from topictide.sources.fields.cells import as_text, distinct
from topictide.sources.fields.markup import MAX_TAGS, Content, read_html
from topictide.sources.options import InputOptions
from topictide.sources.platforms.parts import first_of
from topictide.sources.record import Found, Record

MAX_FEED_BYTES = 64_000_000
TOO_LONG = f"the feed is longer than the limit of {MAX_FEED_BYTES:,} bytes"
_ROOT = re.compile(rb"<(?:rss|(?:\w+:)?feed|rdf:RDF)[\s>]|<entry\s[^<>]*/Atom")
# feedparser takes these for the entry's own description, and then prefers a picture's caption.
_SIDE_TEXT = re.compile(rb"(</?(?:media|itunes|dc):)(?=(?:description|summary)[\s/>])")
_SIDE_FIELDS = ("dc_sidedescription", "itunes_sidesummary", "media_sidedescription")
# An entity stands for a character or two. A long one, used often, would fill the memory.
_LONG_ENTITY = re.compile(rb"""<!ENTITY\s+\S+\s+(?:"[^"]{17}|'[^']{17})""")
_END_OF_ENTRY = re.compile(rb"</(?:\w+:)?(?:item|entry)\s*>")
_WEEKDAY = re.compile(r"^[^\W\d]+\.?,\s*(?=\d\d?\s)")  # in any language
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
_HOST = re.compile(r"//(?:www\.)?([^/?#]+)")


def recognises(head: bytes) -> bool:
    head = head[:16_384].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return head.startswith(b"<") and _ROOT.search(head) is not None


def read_entries(
    blocks: Iterable[bytes], options: InputOptions, source: str, address: str = ""
) -> Iterator[tuple[int, Found | str]]:
    """Each entry with its position. Relative links start from the feed's `address`."""
    import feedparser

    # Given bytes or text, feedparser would try them as a file's name or a URL.
    document = io.BytesIO(_SIDE_TEXT.sub(rb"\1side", _whole(blocks)))
    # It tries UTF-8 before it heeds a byte-order mark, and much UTF-16 passes for that.
    encoding = options.encoding or _UTF_16.get(document.getvalue()[:2])
    given = {"content-type": f"text/xml; charset={encoding}"} if encoding else {}
    with damage_as("is not a well-formed feed"):
        parsed = feedparser.parse(document, sanitize_html=False, response_headers=given)
    if not parsed.get("version"):
        raise InputError("is not an RSS or Atom feed")
    root = _ROOT.search(markup := document.getvalue().replace(b"\0", b""))
    if root and b"</" + root[0][1:].split()[0].rstrip(b">") not in markup:
        warn(source, "the feed never ends; is it whole?")
    # The feeds of one site share their ids; another site may use the same numbers.
    host = _HOST.search(parsed.feed.get("link") or (address and source))
    platform = as_text(f"feed {host[1] if host else parsed.feed.get('title', '')}")
    for row, entry in enumerate(parsed.entries, 1):
        try:
            yield row, _entry(entry, parsed.feed, address or parsed.feed.get("link", ""), platform)
        except RowError as error:
            yield row, str(error)


def read_file(blocks: Iterable[bytes], options: InputOptions, source: str) -> Iterator[Record]:
    """An entry without a date gets the feed's, as in `watch` it gets the time it is first seen."""
    undated = 0
    for row, entry in read_entries(blocks, options, source):
        if isinstance(entry, Found) and not entry.time:
            entry.time = _date_of(entry.fields["feed"], "updated", "published")
            undated += bool(entry.time)
        yield row, entry
    if undated:
        warn(source, f"entries without a date ({undated}) get the feed's")


def _whole(blocks: Iterable[bytes]) -> bytes:
    document = bytearray()
    for block in blocks:
        document += block
        if len(document) > MAX_FEED_BYTES:
            raise InputError(TOO_LONG)
    markup = document.replace(b"\0", b"")
    if any(entry.count(b"<") > MAX_TAGS for entry in _END_OF_ENTRY.split(markup)):
        raise InputError(f"an entry of the feed passes the limit of {MAX_TAGS:,} tags")
    if _LONG_ENTITY.search(markup):
        raise InputError("the feed declares an XML entity past the limit of 16 characters")
    return bytes(document).lstrip()


def _entry(entry: Any, feed: Any, home: str, platform: str) -> Found:
    side = {"value": first_of(entry, *_SIDE_FIELDS), "type": "html"}
    bodies = map(_content, [*entry.get("content", ()), entry.get("summary_detail", {}), side])
    body = next((body for body in bodies if body.text or body.images), Content(""))
    media = [*entry.get("media_content", ()), *entry.get("enclosures", ())]
    pictures = [item for item in media if "image" in item.get("medium", item.get("type", "image"))]
    pictures += entry.get("media_thumbnail", [])
    images = [item.get("url") or item.get("href") for item in pictures] or body.images[:1]
    link = _absolute(entry.get("link"), home)
    post = Post(as_text(entry.get("id") or link).strip(), 0, body.text, platform=platform)
    post.title = _content(entry.get("title_detail", {})).text or None
    post.author = as_text(entry.get("author") or feed.get("author")) or None
    post.links = distinct(link)
    post.images = distinct(*(_absolute(image, home) for image in images))
    categories = [tag.get("term") for tag in entry.get("tags", ())]
    fields = {**entry, "categories": categories, "feed": dict(feed)}
    return Found(post, _date_of(entry, "published", "updated", "created"), fields)


def _date_of(element: Any, *names: str) -> str:
    """The raw text: feedparser reads "02:02 PM" as two in the morning."""
    return _WEEKDAY.sub("", first_of(dict(element), *names))


def _content(detail: Any) -> Content:
    text = as_text(detail.get("value"))
    return read_html(text) if text and "html" in detail.get("type", "") else Content(text.strip())


def _absolute(link: str | None, home: str) -> str:
    try:
        address = as_text(urljoin(home, link.strip())) if link else ""
    except ValueError:
        return ""
    return address if address.startswith(("http://", "https://")) else ""
