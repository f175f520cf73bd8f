"""Files, frames and dicts in; posts out.

A container (`delimited`, `json_lines`, `json_document`, `frames`) yields numbered records and
knows nothing of posts. `generic` turns records into posts by the names of their fields.
"""

from topictide.sources.options import InputOptions
from topictide.sources.reading import read_posts

__all__ = ["InputOptions", "read_posts"]
