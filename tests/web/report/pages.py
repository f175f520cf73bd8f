"""Reading a report's data."""

import base64
import gzip
import json
import re


def data_of(path, part="core"):
    """Tables of columns come back as lists of rows."""
    packed = re.search(rf'<script id="data-{part}"[^>]*>([^<]*)<', path.read_text("utf-8"))[1]
    data = json.loads(gzip.decompress(base64.b64decode(packed)))
    for name in {"slots", "stories", "strands", "rows", "posts"} & data.keys():
        rows = zip(*data[name].values(), strict=True)
        data[name] = [dict(zip(data[name], row, strict=True)) for row in rows]
    return data


def everything_in(path):
    """The page and all its data, as one text in lower case."""
    page = path.read_text("utf-8")
    parts = re.findall(r'<script id="data-\w+"[^>]*>([^<]*)<', page)
    unpacked = [json.loads(gzip.decompress(base64.b64decode(part))) for part in parts]
    return (
        re.sub(r"[A-Za-z0-9+/]{200,}", "", page) + json.dumps(unpacked, ensure_ascii=False)
    ).lower()
