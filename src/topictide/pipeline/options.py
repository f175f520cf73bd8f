"""The keyword arguments of the calls that write a run, for editors and type checkers."""

import os
from collections.abc import Iterable
from typing import Any, TypedDict

_Path = str | os.PathLike[str]


class ModelOptions(TypedDict, total=False):
    slot: str | None
    window: int | None
    topics: int | str | None
    iterations: int | None
    min_count: int | None
    seed: int | None
    timezone: str | None
    grace: str | None
    stopwords: _Path | Iterable[str] | None
    similarity: str | None
    partitions: int | None
    granularity: float | str | None
    hindsight: bool | None
    preset: str | None
    sentiment: bool | None
    sentiment_model: _Path | None
    complete_tags: bool | None
    embeddings: Any
    passages: bool | None
    subjects: int | str | None
    codebook: Any
    complete: bool | None
    workers: int | None
    cluster: str | None


class Options(ModelOptions, total=False):
    text_field: str | Iterable[str] | None
    title_field: str | None
    author_field: str | None
    time_field: str | None
    id_field: str | None
    vector_field: str | None
    keep_field: str | Iterable[str] | None
    time_format: str | None
    format: str | None
    encoding: str | None
    include_private: bool | None
