"""The options about a call's input: checked, remembered, and joined with those of earlier calls."""

from collections.abc import Iterable, Mapping
from typing import Any

from topictide.settings import Settings, checked, switch
from topictide.sources import InputOptions, Notes
from topictide.store.session import Session

INPUT_OPTIONS = (
    "text_field",
    "title_field",
    "author_field",
    "time_field",
    "id_field",
    "vector_field",
    "keep_field",
    "time_format",
    "format",
    "encoding",
    "include_private",
)
CHOICES = "chosen_columns"  # stored beside those options


def checked_inputs(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: options[name] for name in INPUT_OPTIONS if options.get(name) is not None}
    inputs = {name: _input_option(name, value) for name, value in given.items()}
    return {name: value for name, value in inputs.items() if value}


def _input_option(name: str, value: Any) -> str | list[str] | bool:
    def check(value: Any) -> str | list[str]:
        may_repeat = name in ("keep_field", "text_field")
        is_many = may_repeat and isinstance(value, Iterable) and not isinstance(value, str | bytes)
        words = list(value) if is_many else [value]
        if not all(isinstance(word, str) for word in words):
            raise ValueError("give a string, or a list of them" if may_repeat else "give a string")
        words = list(dict.fromkeys(filter(None, words)))
        return words if name == "keep_field" or len(words) != 1 else words[0]

    return checked(name, value, switch if name == "include_private" else check)


def remember_inputs(session: Session, inputs: Mapping[str, Any]) -> dict[str, Any]:
    """Store a call's input options for later calls, and return those of the earlier ones."""
    earlier = session.meta.get("input", {})
    kept = dict.fromkeys([*earlier.get("keep_field", ()), *inputs.get("keep_field", ())])
    # Each call must ask for private posts itself.
    lasting = {name: value for name, value in inputs.items() if name != "include_private"}
    session.meta.put("input", earlier | lasting | {"keep_field": list(kept)})
    return earlier


def without_vectors(inputs: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in inputs.items() if name != "vector_field"}


def input_options(
    given: Mapping[str, Any], earlier: Mapping[str, Any] | None, settings: Settings
) -> InputOptions:
    options: dict[str, Any] = {**given, "keep_field": tuple(given.get("keep_field", ()))}
    options.pop(CHOICES, None)
    if earlier is not None:
        options["earlier"] = input_options(earlier, None, settings)
        options["notes"] = Notes(earlier.get(CHOICES))
    return InputOptions(**options, timezone=settings.timezone)
