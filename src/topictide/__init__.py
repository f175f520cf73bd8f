"""Find and follow topics in streams of text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from topictide.errors import TopictideError
from topictide.pipeline.forks import notice_forks as _notice_forks

if TYPE_CHECKING:
    from topictide.analysis.summaries.summarizer import Summarizer
    from topictide.run import Run, open, track
    from topictide.topics.lda.estimator import LDA

__all__ = ["LDA", "Run", "Summarizer", "TopictideError", "open", "track"]

# Imported on first use, so that `topictide --help` does not wait for the numerical libraries.
_HOMES = {"LDA": "topics.lda.estimator", "Run": "run", "open": "run", "track": "run"}
_HOMES |= {"Summarizer": "analysis.summaries.summarizer"}

_notice_forks()


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version(__name__)
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
