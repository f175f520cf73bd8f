"""Load a run's model once, or say in one line why that fails."""

import dataclasses
import threading
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from topictide.errors import TopictideError
from topictide.settings import NO_EMBEDDINGS, Settings, split_revision
from topictide.text.embeddings.cache import Embedder
from topictide.text.embeddings.files import SUGGESTION, locate
from topictide.text.pretrained import quietly

_LOADING = threading.Lock()


def pinned(settings: Settings, download: bool = True) -> Settings:
    """Return the settings with their model's revision, once that model is shown to work."""
    if settings.embeddings == NO_EMBEDDINGS:
        return settings
    name = split_revision(settings.embeddings)[0]
    revision = _locate(settings.embeddings, download)[1]
    settings = dataclasses.replace(settings, embeddings=f"{name}@{revision}")
    embedder(settings)
    return settings


def embedder(settings: Settings) -> Embedder:
    if settings.embeddings == NO_EMBEDDINGS:
        raise TopictideError("this run was made without --embeddings")
    with _LOADING:
        return _load(settings.embeddings)


def _locate(model: str, download: bool = True) -> tuple[Path, str]:
    if find_spec("sentence_transformers") is None:
        raise TopictideError(
            "--embeddings needs the embeddings extra: pip install 'topictide[embeddings]'"
        )
    with quietly():
        return locate(model, download)


@lru_cache(1)
def _load(model: str) -> Embedder:
    folder = _locate(model)[0]
    try:
        from topictide.text.embeddings.network import Network

        with quietly():
            return Embedder(Network(folder))
    except MemoryError:
        raise
    except Exception as error:  # Each library and file format has its own kinds.
        reason = " ".join(str(error).split()).partition(". ")[0] or type(error).__name__
        if "trust_remote_code" in str(error):
            reason = "it needs code of its own, which is never run"
        raise TopictideError(
            f"--embeddings {split_revision(model)[0]} can't be loaded ({reason}); try {SUGGESTION}"
        ) from error
