"""Reading a report."""

import base64
import gzip
import json
import re


def data_of(path):
    packed = re.search(r'<script id="data"[^>]*>([^<]*)<', path.read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def go(page, fragment):
    """Follow a link within the page, and return the view's text once it is drawn."""
    page.evaluate(
        """(fragment) => new Promise((done) => {
            addEventListener("hashchange", done, { once: true });
            location.hash = fragment;
        })""",
        fragment,
    )
    return page.inner_text("main")


def click_bar(strip, place, slots):
    box = strip.bounding_box()
    strip.click(position={"x": box["width"] * (place + 0.5) / slots, "y": box["height"] / 2})
