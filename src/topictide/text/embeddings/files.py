"""A model's files, on Hugging Face or in a folder, and the revision that they are."""

import hashlib
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from topictide.errors import TopictideError
from topictide.settings import is_folder, split_revision

SUGGESTION = "sentence-transformers/all-MiniLM-L6-v2"
# All that decides a vector, and neither code nor pickles.
_WANTED = ["*.safetensors", "*.json", "*.model", "*vocab*.txt", "*merges.txt"]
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
    if wanted and revision != wanted:
        raise TopictideError(
            f"--embeddings {name} is revision {revision[:12]}, not this run's {wanted[:12]}: "
            "give the model that it was made with, or use `topictide rebuild` with --embeddings"
        )
    return folder, revision


def _from_hub(name: str, commit: str, download: bool) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.utils import tqdm

    class Bar(tqdm):
        """Shown only on a terminal, and only for a real download."""

        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": None, "leave": False, "delay": 1})

    try:
        folder = snapshot_download(
            name,
            revision=commit or None,
            allow_patterns=_WANTED,
            ignore_patterns=_OTHER_FORMATS,
            local_files_only=not download,
            tqdm_class=Bar,
        )
    except Exception as error:  # The hub and the network each have their own kinds.
        raise TopictideError(
            f"--embeddings {name}{commit and '@'}{commit}: no such folder or model, or Hugging "
            f"Face can't be reached; check the name, such as {SUGGESTION}, and the connection"
        ) from error
    return Path(folder)


def _check(name: str, folder: Path) -> None:
    if not folder.is_dir():
        raise TopictideError(
            f"--embeddings {name}: no such folder; if the model has moved, give its new place"
        )
    # Checked first, so that a mistaken folder, such as the home, is not searched.
    is_model = any((folder / file).exists() for file in ("modules.json", "config.json"))
    if not is_model:
        raise TopictideError(f"--embeddings {name} holds no model; try {SUGGESTION}")
    parts = {path.parent for path in _files(folder, ["*.safetensors"])}
    # The loader would fall back on a pickle, in any part of the model.
    if not parts or any(path.parent not in parts for path in _files(folder, ["*_model.bin"])):
        raise TopictideError(
            f"--embeddings {name} lacks weights in safetensors, the only format that is "
            f"loaded; try {SUGGESTION}"
        )


def _digest(folder: Path) -> str:
    whole = hashlib.sha256()
    for path in _files(folder, _WANTED):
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
