"""What the user says about the input."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class InputOptions:
    """Whatever is left as None is detected. Field names match in any case and may be dotted paths.

    `earlier` holds the options of the run's earlier calls. They are soft defaults: each applies
    only where this input has that column, or times in that format, or is not Unicode.
    """

    text_field: str | None = None
    time_field: str | None = None
    id_field: str | None = None
    time_format: str | None = None
    format: str | None = None
    encoding: str | None = None
    keep_field: tuple[str, ...] = ()
    timezone: str = "UTC"  # of times without an offset
    undated: bool = False  # no time is needed or read, and every post gets 0
    earlier: InputOptions | None = None

    def field_for(self, role: str) -> str:
        return getattr(self, f"{role}_field") or ""
