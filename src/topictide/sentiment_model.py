"""A trained sentiment model, as its file and a run's settings hold it."""

import os
from pathlib import Path
from typing import Literal

import msgspec

from topictide.errors import TopictideError

BUILT_IN = "vader"
_START = '{"format":"topictide-sentiment",'
_LARGEST_FILE = 50_000_000

Scores = tuple[float, float, float]  # negative, neutral, positive


class SentimentModel(msgspec.Struct, frozen=True, tag_field="format", tag="topictide-sentiment"):
    """A post's class is the highest of `base` plus the scores of the features that it has."""

    version: Literal[1]
    base: Scores
    features: dict[str, Scores]

    def to_json(self) -> str:
        return msgspec.json.encode(self, order="deterministic").decode()


def from_json(text: str | bytes) -> SentimentModel:
    return msgspec.json.decode(text, type=SentimentModel)


def is_model(value: str) -> bool:
    return value.startswith(_START)


def holds_other_data(path: Path) -> bool:
    """Say if writing a model there would destroy something else, such as a run."""
    try:
        if path.is_file() and path.stat().st_size:
            as_setting(path)
    except OSError:
        return False  # Writing will name the cause.
    except TopictideError:
        return True
    return False


def as_setting(value: object) -> str:
    """Return `BUILT_IN`, or the model in one spelling, given its path or another run's setting."""
    if not isinstance(value, str | os.PathLike):
        raise ValueError("give a file made by `topictide sentiment train`")
    if value == BUILT_IN:
        return BUILT_IN
    is_text = isinstance(value, str) and is_model(value)
    name = "--sentiment-model" if is_text else f"--sentiment-model {value}"
    try:
        return from_json(str(value) if is_text else _text_of(Path(value))).to_json()
    except OSError as error:
        raise TopictideError(f"{name}: {error.strerror}") from error
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise TopictideError(
            f"{name}: not a sentiment model ({error}); make one with `topictide sentiment train`"
        ) from error


def _text_of(path: Path) -> str:
    with path.expanduser().open(encoding="utf-8-sig") as file:
        return file.read(_LARGEST_FILE)
