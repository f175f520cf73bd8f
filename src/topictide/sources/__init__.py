"""Files, frames and dicts in; posts out.

A container (see `files` and `frames`) yields numbered records and knows nothing of posts.
`converting` turns each into posts: through `platforms` if it is a known platform's, and else
through `generic`, by the names of its fields.
"""

from topictide.sources.options import InputOptions
from topictide.sources.reading import read_posts

__all__ = ["InputOptions", "read_posts"]
