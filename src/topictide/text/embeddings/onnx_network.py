"""A model on ONNX Runtime.

Each text is run alone, on one thread: an 8-bit model scales its numbers by the whole batch, so a
vector would otherwise depend on the texts beside it.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from topictide.text.embeddings.card import Card

_POOLINGS = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
    "max": lambda tokens: tokens.max(axis=0),
}
_ONLY_FATAL = 4


class OnnxNetwork:
    def __init__(self, card: Card, weights: Path) -> None:
        # It would report to its maker, from the moment that it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # on Windows
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = _ONLY_FATAL
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self._card, self._pooling = card, _POOLINGS[card.pooling]
        self._tokenizer = Tokenizer.from_file(str(card.folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(card.limit)

    def encode(self, texts: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
        """Yield places among the texts, and their vectors."""
        for place, text in enumerate(texts):
            text = self._card.prompt + (text.lower() if self._card.is_lower_case else text)
            ids = np.array([self._tokenizer.encode(text).ids], np.int64)
            known = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
                "position_ids": np.arange(ids.shape[1], dtype=np.int64)[None],
            }
            given = {name: known[name] for name in self._inputs}
            found = self._session.run([self._output], given)[0]
            yield [place], found if found.ndim == 2 else self._pooling(found[0])[None]
