"""A model on PyTorch, run so that a vector depends on its text alone, to the last bit.

Padding, the size of a batch and the number of threads all change the order of a matrix product's
sums. So a text is always run on one thread, in a batch whose shape follows from its own length.
"""

import threading
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules

from topictide.text.embeddings.card import Card
from topictide.text.embeddings.threads import one_thread

_STATIC_BATCH = 1024  # texts
_TOKENS_IN_A_BATCH = 160  # more would be wasted on filling up the last batches of a small slot
_LENGTH_STEP = 4
_TRIAL = "the river has risen over the old bridge and the road to the town is closed for a week"
_TRIAL_LENGTHS = (12, 28)


class TorchNetwork:
    def __init__(self, card: Card) -> None:
        self._model = SentenceTransformer(
            str(card.folder),
            device="cpu",
            local_files_only=True,
            trust_remote_code=False,
            model_kwargs={"use_safetensors": True},
        )
        self._model.float().eval()
        self._prompt = card.prompt or None
        self._tokenizing = threading.Lock()  # a tokenizer changes its own settings as it works
        first, *rest = self._model
        self._is_static = isinstance(first, modules.StaticEmbedding) and all(
            isinstance(module, modules.Normalize) for module in rest
        )
        self._takes_batches = isinstance(first, modules.Transformer) and self._places_are_alike()

    def encode(self, texts: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield places among the texts, and their vectors."""
        waiting: dict[int, list[int]] = defaultdict(list)
        for place, text in enumerate(texts):
            length = self._padded_length(text)
            waiting[length].append(place)
            if len(waiting[length]) == self._batch_size(length):
                places = waiting.pop(length)
                yield places, self._vectors([texts[at] for at in places], length)
        for length, places in waiting.items():
            yield places, self._vectors([texts[at] for at in places], length)

    def _padded_length(self, text: str) -> int:
        """Return 0 if the model's texts are not padded."""
        if not self._takes_batches:
            return 0
        length = self._tokens([text])["input_ids"].shape[-1]
        return min(length + -length % _LENGTH_STEP, self._model.max_seq_length or length)

    def _batch_size(self, length: int) -> int:
        if length:
            return max(_TOKENS_IN_A_BATCH // length, 1)
        return _STATIC_BATCH if self._is_static else 1

    def _vectors(self, texts: list[str], length: int) -> np.ndarray:
        if length:
            filled = texts + texts[:1] * (self._batch_size(length) - len(texts))
            padding = {"padding": "max_length", "max_length": length}
            tokens = self._tokens(filled, processing_kwargs={"text": padding})
        else:
            tokens = self._tokens(texts)
        layers = self._model[0] if self._is_static else self._model
        with one_thread(), torch.inference_mode():
            return layers(tokens)["sentence_embedding"].numpy()[: len(texts)]

    def _tokens(self, texts: list[str], **options: Any) -> dict[str, Any]:
        with self._tokenizing:
            return self._model.preprocess(texts, prompt=self._prompt, **options)

    def _places_are_alike(self) -> bool:
        """Tell whether this model, on this processor, treats every row of a batch the same."""
        for length in _TRIAL_LENGTHS:
            copies = self._vectors([_TRIAL] * self._batch_size(length), length)
            if (copies != copies[0]).any():
                return False
        return True
