"""What a model's files say about how to use it."""

import json
import re
from functools import cached_property
from pathlib import Path
from typing import Any

_MOST_TOKENS = 512
_ORDINARY_MODULES = ("Transformer", "Pooling", "Normalize")
_OLDER_POOLINGS = {"cls_token": "cls", "lasttoken": "lasttoken", "max_tokens": "max"}
# Some cards give their prompt only in words. Those of searches are not wanted.
_PROMPTS_IN_WORDS = {
    "clustering: ": r"[\"'`]clustering: ",
    "query: ": r'should start with "query: "|use "query: " prefix',
}
_E5 = r"(?i)(?<![a-z0-9])e5-(?:small|base|large)(?!.*instruct)"


class Card:
    def __init__(self, name: str, folder: Path) -> None:
        self._name, self.folder = name, folder

    @cached_property
    def prompt(self) -> str:
        """That for clustering, or else for comparing texts as equals, or else the usual one."""
        config = self._read("config_sentence_transformers.json")
        prompts = {name.lower(): text for name, text in (config.get("prompts") or {}).items()}
        for task in "clustering", "sts", str(config.get("default_prompt_name")).lower():
            if prompts.get(task):
                return prompts[task]
        file = self.folder / "README.md"
        words = file.read_text("utf-8", "replace") if file.is_file() else ""
        for prompt, pattern in _PROMPTS_IN_WORDS.items():
            if re.search(pattern, words):
                return prompt
        # A conversion seldom keeps its model's card.
        names = f"{Path(self._name).name} {self._read('config.json').get('_name_or_path')}"
        return "query: " if re.search(_E5, names) else ""

    @cached_property
    def limit(self) -> int:
        """The tokens that it is given at once."""
        limits = [
            self._read("sentence_bert_config.json").get("max_seq_length"),
            self._read("tokenizer_config.json").get("model_max_length"),
            self._read("config.json").get("max_position_embeddings"),
        ]
        return int(min([_MOST_TOKENS, *filter(None, limits)]))

    @cached_property
    def is_lower_case(self) -> bool:
        return bool(self._read("sentence_bert_config.json").get("do_lower_case"))

    @property
    def pooling(self) -> str:
        config = self._read("1_Pooling/config.json")
        older = (mode for key, mode in _OLDER_POOLINGS.items() if config.get(f"pooling_mode_{key}"))
        return config.get("pooling_mode") or next(older, "mean")

    @property
    def suits_onnx(self) -> bool:
        """ONNX weights are of the transformer alone, without any layers that follow its pooling."""
        modules = self._read("modules.json")
        is_ordinary = all(module["type"].endswith(_ORDINARY_MODULES) for module in modules)
        return is_ordinary and (self.folder / "tokenizer.json").is_file()

    def _read(self, name: str) -> Any:
        file = self.folder / name
        return json.loads(file.read_bytes()) if file.is_file() else {}
