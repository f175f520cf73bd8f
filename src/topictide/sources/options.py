"""What the user says about the input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from topictide.sources.notes import Notes

ROLES = ("text", "title", "time", "id", "author")
NONE = "none"  # as `time_field`, no time is read; among `keep_field`, nothing is kept unasked


@dataclass(frozen=True)
class InputOptions:
    """Whatever is left as None is detected. Field names match in any case and may be dotted paths.

    `earlier` holds the options of the run's earlier calls. They are soft defaults: each applies
    only where this input has that column, or times in that format, or is not Unicode.
    """

    text_field: str | Sequence[str] | None = None  # several are joined
    title_field: str | None = None
    author_field: str | None = None
    time_field: str | None = None
    id_field: str | None = None
    vector_field: str | None = None
    time_format: str | None = None
    format: str | None = None
    encoding: str | None = None
    keep_field: tuple[str, ...] = ()
    include_private: bool = False
    timezone: str = "UTC"  # of times without an offset
    undated: bool = False  # no time is needed or read, and every post gets `UNDATED`
    needs_times: bool = False  # a table without them is refused, and not read as undated
    earlier: InputOptions | None = None
    notes: Notes = field(default_factory=Notes, compare=False)

    @property
    def vector_column(self) -> str | None:
        return self.vector_field or (self.earlier.vector_field if self.earlier else None)

    @property
    def carried(self) -> tuple[str, ...]:
        """The fields that this call's posts take along as they are."""
        return (*self.keep_field, *filter(None, [self.vector_column]))

    def fields_for(self, role: str) -> tuple[str, ...]:
        names = getattr(self, f"{role}_field") or ()
        return (names,) if isinstance(names, str) else tuple(names)
