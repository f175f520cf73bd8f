"""Load a pretrained model, or say in one line why that fails."""

import os
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from topictide.errors import TopictideError
from topictide.text.pretrained import quietly

if TYPE_CHECKING:
    from topictide.analysis.summaries.model import Model

_SUGGESTION = "--model facebook/bart-large-cnn"


def load(name: str) -> "Model":
    try:
        from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer

        from topictide.analysis.summaries.model import Model
    except ImportError:
        raise TopictideError(
            "--model needs the summaries extra: pip install 'topictide[summaries]'"
        ) from None
    source = Path(name).expanduser() if name.startswith("~") else name
    try:
        with quietly():
            config = AutoConfig.from_pretrained(source, trust_remote_code=False)
            if not config.is_encoder_decoder:
                raise TopictideError(f"--model {name} is no encoder-decoder; try {_SUGGESTION}")
            network = AutoModelForSeq2SeqLM.from_pretrained(source, trust_remote_code=False)
            return Model(network, AutoTokenizer.from_pretrained(source, trust_remote_code=False))
    except (TopictideError, MemoryError):
        raise
    except Exception as error:  # The hub, the network and each file format have their own kinds.
        if Path(source).is_dir():
            raise TopictideError(
                f"--model {name}: this folder holds no whole model; fill it with "
                f"`hf download facebook/bart-large-cnn --local-dir {quote(name)}`"
            ) from error
        raise TopictideError(
            f"--model {name}: no such folder or model, or Hugging Face can't be reached; "
            f"get it with `hf download {quote(name)}` when online, or try {_SUGGESTION}"
        ) from error


def name_of(model: object) -> str:
    if not isinstance(model, str | os.PathLike) or not os.fspath(model):
        raise TopictideError(f"--model takes a Hugging Face name or a folder; try {_SUGGESTION}")
    return os.fspath(model).encode(errors="replace").decode()
