"""Tiny models with random weights, over the invented posts' words."""

import json
from importlib.util import find_spec

import numpy as np
import pytest

from tests import invented

SPECIAL = ["[PAD]", "[UNK]"]
WORDS = sorted({word for post in invented.posts() for word in post["text"].split()})
DIMENSIONS = 32
TABLE = np.random.default_rng(0).normal(size=(len(SPECIAL + WORDS), DIMENSIONS)).astype(np.float32)


def tokenizer():
    from tokenizers import Tokenizer, models, pre_tokenizers

    vocabulary = {word: number for number, word in enumerate(SPECIAL + WORDS)}
    made = Tokenizer(models.WordLevel(vocabulary, unk_token="[UNK]"))
    made.pre_tokenizer = pre_tokenizers.Whitespace()
    return made


@pytest.fixture(scope="session")
def write_static():
    """Write a model as model2vec does."""
    pytest.importorskip("sentence_transformers")
    from safetensors.numpy import save_file

    def write(folder, seed=0):
        folder.mkdir(parents=True, exist_ok=True)
        weights = np.random.default_rng(seed).normal(size=(len(SPECIAL + WORDS), DIMENSIONS))
        weights[: len(SPECIAL)] = 0
        save_file({"embeddings": weights.astype(np.float16)}, folder / "model.safetensors")
        tokenizer().save(str(folder / "tokenizer.json"))
        module = {"name": "0", "path": ".", "type": "sentence_transformers.models.StaticEmbedding"}
        (folder / "modules.json").write_text(json.dumps([module]))
        (folder / "config.json").write_text(json.dumps({"model_type": "model2vec"}))
        return folder

    return write


@pytest.fixture
def static(write_static, tmp_path):
    return write_static(tmp_path / "static")


@pytest.fixture(scope="session")
def transformer(tmp_path_factory):
    library = pytest.importorskip("sentence_transformers")
    import torch
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    bare, folder = tmp_path_factory.mktemp("bare"), tmp_path_factory.mktemp("transformer")
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(SPECIAL + WORDS),
        hidden_size=DIMENSIONS,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=512,
        max_position_embeddings=30,
    )
    BertModel(config).save_pretrained(bare)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer(), pad_token="[PAD]").save_pretrained(bare)
    library.SentenceTransformer(str(bare), device="cpu").save(str(folder), create_model_card=False)
    return folder


@pytest.fixture
def onnx_model(tmp_path):
    """A table of word vectors as a graph, laid out as on the hub."""
    onnx = pytest.importorskip("onnx")
    if not find_spec("onnxruntime"):
        pytest.skip("needs the embeddings extra")
    graph = onnx.parser.parse_model(
        f"""<ir_version: 8, opset_import: ["": 17]>
        table (int64[b, n] input_ids, int64[b, n] attention_mask) => (float[b, n, {DIMENSIONS}] out)
        {{ out = Gather(weights, input_ids) }}"""
    )
    graph.graph.initializer.append(onnx.numpy_helper.from_array(TABLE, "weights"))
    (folder := tmp_path / "graph" / "onnx").mkdir(parents=True)
    onnx.save(graph, folder / "model.onnx")
    tokenizer().save(str(folder.parent / "tokenizer.json"))
    (folder.parent / "config.json").write_text(json.dumps({"max_position_embeddings": 30}))
    return folder.parent


@pytest.fixture(params=["static", "transformer", "onnx_model"])
def model(request):
    return request.getfixturevalue(request.param)
