"""A model's files, on Hugging Face or in a folder, and the revision that they are."""

import hashlib
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from topictide.errors import TopictideError
from topictide.settings import is_folder, split_revision
from topictide.text.embeddings.card import Card

SUGGESTION = "english or multilingual"
# All that decides a vector, and neither code nor pickles.
_CONFIGS = ["*.json", "*.model", "*vocab*.txt", "*merges.txt"]
_WANTED = ["*.safetensors", *_CONFIGS]
# In order of preference. Weights of 8 bits are twice as fast, and these run on any processor.
_ONNX = [
    "onnx/model_quint8_avx2.onnx",
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
    "model.onnx",
]
_OTHER_FORMATS = ["onnx/*", "openvino/*", ".*"]
_DIGEST_LENGTH = 40  # that of a commit


def locate(model: str, download: bool = True) -> tuple[Path, str]:
    """Return the folder of `NAME` or `NAME@REVISION`, and its revision."""
    name, wanted = split_revision(model)
    is_local = is_folder(name)
    folder = Path(name) if is_local else _from_hub(name, wanted, download)
    try:
        _check(name, folder)
        revision = _digest(folder) if is_local else folder.name
    except OSError as error:
        raise TopictideError(f"--embeddings {name}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError) as error:
        raise TopictideError(f"--embeddings {name} has a damaged modules.json") from error
    if wanted and revision != wanted:
        raise TopictideError(
            f"--embeddings {name} is revision {revision[:12]}, not this run's {wanted[:12]}: "
            "give the model that it was made with, or use `topictide rebuild` with --embeddings"
        )
    return folder, revision


def onnx_weights(folder: Path) -> Path | None:
    found = next((folder / name for name in _ONNX if (folder / name).is_file()), None)
    return found if found and Card("", folder).suits_onnx else None


def _from_hub(name: str, commit: str, download: bool) -> Path:
    """Fetch only one form of the weights."""
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import tqdm

    class Bar(tqdm):
        """Shown only on a terminal, and only for a real download."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": None, "leave": False, "delay": 1})

    def fetch(patterns: list[str], revision: str) -> Path:
        options: dict[str, Any] = {"local_files_only": not download, "tqdm_class": Bar}
        options |= {"allow_patterns": patterns, "ignore_patterns": ["openvino/*", "onnx/*.json"]}
        return Path(snapshot_download(name, revision=revision or None, **options))

    try:
        folder = fetch(["README.md", *_CONFIGS], commit)
        for weights in _ONNX if Card(name, folder).suits_onnx else ():
            if onnx_weights(fetch([weights, f"{weights}_data"], folder.name)):
                return folder
        return fetch(_WANTED, folder.name)
    except Exception as error:  # The hub and the network each have their own kinds.
        raise TopictideError(
            f"--embeddings {name}{commit and '@'}{commit}: no such folder or model, or Hugging "
            f"Face can't be reached; check the connection, or try {SUGGESTION}"
        ) from error


def _check(name: str, folder: Path) -> None:
    if not folder.is_dir():
        raise TopictideError(
            f"--embeddings {name}: no such folder; if the model has moved, give its new place"
        )
    # Checked first, so that a mistaken folder, such as the home, is not searched.
    is_model = any((folder / file).exists() for file in ("modules.json", "config.json"))
    if not is_model:
        raise TopictideError(f"--embeddings {name} holds no model; try {SUGGESTION}")
    if onnx_weights(folder):
        return
    parts = {path.parent for path in _files(folder, ["*.safetensors"])}
    # The loader would fall back on a pickle, in any part of the model.
    if not parts or any(path.parent not in parts for path in _files(folder, ["*_model.bin"])):
        raise TopictideError(
            f"--embeddings {name} lacks weights in ONNX or safetensors, the only formats that are "
            f"loaded; try {SUGGESTION}"
        )


def _digest(folder: Path) -> str:
    whole = hashlib.sha256()
    files, weights = _files(folder, _WANTED), onnx_weights(folder)
    # A conversion is the same model as the weights beside it.
    if weights and not _files(folder, ["*.safetensors"]):
        files += sorted(weights.parent.glob(f"{weights.name}*"))
    for path in files:
        with path.open("rb") as file:
            whole.update(hashlib.file_digest(file, "sha256").digest())
    return whole.hexdigest()[:_DIGEST_LENGTH]


def _files(folder: Path, patterns: list[str]) -> list[Path]:
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return [
        paths[name]
        for name in sorted(paths)
        if any(fnmatch(name, wanted) for wanted in patterns)
        and not any(fnmatch(name, other) for other in _OTHER_FORMATS)
    ]
