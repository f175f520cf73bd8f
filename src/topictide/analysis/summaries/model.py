"""A pretrained encoder-decoder that writes summaries, steered by topical weights."""

import math
from collections.abc import Sequence
from typing import Any

import regex
import torch
from transformers.modeling_outputs import BaseModelOutput

from topictide.analysis.summaries import decoding, grounding, sentences, words
from topictide.analysis.summaries.openings import Openings
from topictide.analysis.summaries.steering import Request

_MOST_TOKENS_READ = 1024
_SPECIAL_TOKENS = 2
_MOST_TOKENS_PER_SENTENCE = 60
_SWITCHED_OFF = -1e4
_PLAIN = regex.compile(r" ?[\p{Ll}\p{Lo}\p{M}.,'-]*")


class Model:
    def __init__(self, network: Any, tokenizer: Any) -> None:
        self._network, self._tokenizer = network, tokenizer
        tasks = getattr(network.config, "task_specific_params", None) or {}
        self._prefix = tasks.get("summarization", {}).get("prefix", "")
        positions = getattr(network.config, "max_position_embeddings", _MOST_TOKENS_READ)
        limit = min(tokenizer.model_max_length, positions, _MOST_TOKENS_READ)
        pieces = tokenizer.batch_decode([[token] for token in range(len(tokenizer))])
        size = network.get_output_embeddings().out_features
        plain = [bool(_PLAIN.fullmatch(piece)) for piece in pieces]
        self._is_plain = torch.tensor((plain + [False] * size)[:size])
        self.room = limit - _SPECIAL_TOKENS - self.length(self._prefix)

    def length(self, sentence: str) -> int:
        """Count the tokens that a sentence takes in a source."""
        return len(self._spell([sentence])[0])

    @torch.inference_mode()
    def write(self, requests: Sequence[Request]) -> list[str]:
        """Decode greedily, all requests side by side."""
        texts = [self._prefix + request.source for request in requests]
        encoded = {text: self._encode(text) for text in dict.fromkeys(texts)}
        states = _padded([encoded[text][0] for text in texts], 0)
        biases = [
            _attention_bias(text, encoded[text][1], request)
            for text, request in zip(texts, requests, strict=True)
        ]
        mask = _padded(biases, _SWITCHED_OFF).to(states.dtype)[:, None, None]
        # `generate` takes only a mask of ones and zeros, but the decoder adds any to its logits.
        with self._network.get_decoder().register_forward_pre_hook(
            lambda _, args, options: (args, options | {"encoder_attention_mask": mask}),
            with_kwargs=True,
        ):
            written = self._network.generate(
                encoder_outputs=BaseModelOutput(states),
                logits_processor=self._rules(requests),
                max_length=_MOST_TOKENS_PER_SENTENCE * max(r.sentences for r in requests) + 1,
                forced_eos_token_id=None,
                min_length=0,
                no_repeat_ngram_size=0,
                num_beams=1,
                do_sample=False,
            )
        return list(map(self._whole_sentences, written.tolist()))

    def _whole_sentences(self, tokens: list[int]) -> str:
        text = self._tokenizer.decode(tokens, skip_special_tokens=True)
        if self._tokenizer.eos_token_id in tokens[1:]:
            return text
        return " ".join(filter(sentences.is_ended, sentences.split(text)))

    def _encode(self, text: str) -> tuple[torch.Tensor, torch.Tensor]:
        """Return each token's state, and its start and end in the text."""
        tokens = self._tokenizer(
            text, return_offsets_mapping=True, split_special_tokens=True, return_tensors="pt"
        )
        states = self._network.get_encoder()(input_ids=tokens.input_ids).last_hidden_state
        return states[0], tokens.offset_mapping[0]

    def _rules(self, requests: Sequence[Request]) -> list[Any]:
        return [
            decoding.Copy([self._own_tokens(request) for request in requests], self._is_plain),
            decoding.Follow(self._spell([r.source for r in requests]), self._spell(["a."])[0][-1]),
            decoding.NoRepeats(self._begins_common_word),
            decoding.Suppress([self._suppressed(request) for request in requests]),
            Openings(requests, self._tokenizer),
        ]

    def _own_tokens(self, request: Request) -> list[int]:
        """Return the tokens of the source and the focus, also as they would begin a sentence."""
        found = [*words.WORD.findall(request.source), *grounding.OPENERS.split()]
        capitals = " ".join(word[0].upper() + word[1:] for word in dict.fromkeys(found))
        spelled = self._spell([request.source, capitals, " ".join(request.steering.focus), "."])
        firsts = self._tokenizer(capitals.split(), add_special_tokens=False).input_ids
        own = {token for tokens in (*spelled, *firsts) for token in tokens}
        marks = {self._tokenizer.bos_token_id, self._tokenizer.eos_token_id}
        return list((own | marks) - {None, self._tokenizer.unk_token_id})

    def _suppressed(self, request: Request) -> dict[decoding.Spelling, float]:
        return {
            tuple(tokens): _log_of_rest(request.steering.without_stems[stem])
            for stem, forms in _forms(request.source, list(request.steering.without)).items()
            for tokens in self._spell([*forms, *map(str.capitalize, forms)])
        }

    def _spell(self, texts: list[str]) -> list[list[int]]:
        spaced = [f" {text}" for text in texts]
        return self._tokenizer(
            spaced, add_special_tokens=False, split_special_tokens=True
        ).input_ids

    def _begins_common_word(self, previous: int, token: int) -> bool:
        return bool(regex.search(r" [a-z]+$", self._tokenizer.decode([previous, token])))


def _forms(source: str, terms: list[str]) -> dict[str, list[str]]:
    """Return, by stem, the terms and the ways in which the source spells them."""
    forms: dict[str, list[str]] = {}
    for term, stem in zip(terms, words.stems_of(terms), strict=True):
        forms.setdefault(stem, []).append(term)
    for start, end, stem in words.spans(source):
        if stem in forms:
            forms[stem].append(source[start:end])
    return forms


def _attention_bias(text: str, offsets: torch.Tensor, request: Request) -> torch.Tensor:
    """Give each token the topical weight of its word, as a term of the attention's logits."""
    focus, without = request.steering.focus_stems, request.steering.without_stems
    bias = torch.zeros(len(offsets))
    for start, end, stem in words.spans(text):
        if stem in focus or stem in without:
            change = request.attention * focus.get(stem, 0) + _log_of_rest(without.get(stem, 0))
            bias[(offsets[:, 0] < end) & (offsets[:, 1] > start)] = change
    return bias


def _log_of_rest(weight: float) -> float:
    return math.log(1 - weight) if weight < 1 else _SWITCHED_OFF


def _padded(rows: list[torch.Tensor], value: float) -> torch.Tensor:
    return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=value)
