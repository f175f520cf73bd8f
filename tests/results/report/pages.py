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
