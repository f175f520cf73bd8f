"""Load a run's model once, or say in one line why that fails."""

import dataclasses
import threading
from functools import lru_cache, partial
from importlib.util import find_spec
from pathlib import Path

from topictide.errors import TopictideError
from topictide.settings import Settings, has_model, split_revision
from topictide.text.embeddings.cache import Embedder, Model, Network
from topictide.text.embeddings.card import Card
from topictide.text.embeddings.files import SUGGESTION, locate, onnx_weights
from topictide.text.pretrained import quietly

_LOADING = threading.Lock()


def pinned(settings: Settings, download: bool = True) -> Settings:
    """Return the settings with their model's revision, once that model is shown to work."""
    if not has_model(settings):
        return settings
    name = split_revision(settings.embeddings)[0]
    revision = _locate(settings.embeddings, download)[1]
    settings = dataclasses.replace(settings, embeddings=f"{name}@{revision}")
    embedder(settings).model()
    return settings


def embedder(settings: Settings) -> Embedder:
    if not has_model(settings):
        raise TopictideError("this run was made without a model for --embeddings")
    with _LOADING:
        return _load(settings.embeddings)


def _locate(model: str, download: bool = True) -> tuple[Path, str]:
    if not all(map(find_spec, ["huggingface_hub", "onnxruntime", "tokenizers"])):
        raise TopictideError(
            "--embeddings needs the embeddings extra: pip install 'topictide[embeddings]'"
        )
    with quietly():
        return locate(model, download)


@lru_cache(1)
def _load(model: str) -> Embedder:
    return Embedder(partial(_model, model))


def _model(model: str) -> Model:
    name, folder = split_revision(model)[0], _locate(model)[0]
    try:
        from topictide.text.embeddings.excerpts import Excerpts

        network = _network(name, card := Card(name, folder))
        return Model(network, Excerpts(card).of, next(network.encode(["river"]))[1].shape[1])
    except (MemoryError, TopictideError):
        raise
    except Exception as error:  # Each library and file format has its own kinds.
        reason = " ".join(str(error).split()).partition(". ")[0] or type(error).__name__
        if "trust_remote_code" in str(error):
            reason = "it needs code of its own, which is never run"
        raise TopictideError(
            f"--embeddings {name} can't be loaded ({reason}); try {SUGGESTION}"
        ) from error


def _network(name: str, card: Card) -> Network:
    if weights := onnx_weights(card.folder):
        from topictide.text.embeddings.onnx_network import OnnxNetwork

        return OnnxNetwork(card, weights)
    if find_spec("sentence_transformers") is None:
        raise TopictideError(
            f"--embeddings {name} has no ONNX weights, and so needs PyTorch: "
            "pip install 'topictide[embeddings-torch]'"
        )
    from topictide.text.embeddings.torch_network import TorchNetwork

    with quietly():
        return TorchNetwork(card)
