"""How accurate a story's count is, by a sample of posts that somebody has coded.

`steps` draws and reads the sheets. It needs SciPy, so it is imported where it is used.
"""

from topictide.results.validation.telling import ends, latest, sentence

__all__ = ["ends", "latest", "sentence"]
