"""The analyst's edits: checking and storing them, and telling what they did."""

from topictide.results.edits.making import define, exclude, hide, merge, rename, split, undo
from topictide.results.edits.telling import Told, sentence, table, told

__all__ = [
    "Told",
    "define",
    "exclude",
    "hide",
    "merge",
    "rename",
    "sentence",
    "split",
    "table",
    "told",
    "undo",
]
