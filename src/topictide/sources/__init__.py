"""Files, frames and dicts in; posts out.

`formats` yields numbered records. `converting` turns each into posts: through `platforms` if it
is a known platform's, and else through `fields`, by the names of its fields.
"""

from topictide.sources.notes import Notes
from topictide.sources.options import InputOptions
from topictide.sources.reading import check_options, read_posts
from topictide.sources.record import NOT_A_POST

__all__ = ["NOT_A_POST", "InputOptions", "Notes", "check_options", "read_posts"]
