import random
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest

from tests import invented
from tests.text.embeddings.conftest import SPECIAL, TABLE, WORDS
from tests.text.test_boilerplate import bodies, posts_of, with_form
from topictide import text
from topictide.settings import Settings
from topictide.text.embeddings import cache, embedder, loading

pytestmark = pytest.mark.slow  # importing the libraries takes seconds


def fresh(folder):
    """The settings for this model, with no vector remembered."""
    loading._load.cache_clear()
    return Settings().updated({"embeddings": folder})


def texts(size=120):
    chance, words = random.Random(0), " ".join(invented.WORDS.values()).split()
    return [" ".join(chance.choices(words, k=chance.randint(2, 40))) for _ in range(size)]


def embedded_anew(settings, some):
    told = [(0, 0)]
    with embedder(settings).reporting(lambda *counts: told.append(counts)):
        text.embed(some, settings)
    done, total = told[-1]
    assert done == total
    return done


def direction(words, pooling=np.mean):
    vector = pooling(TABLE[[(SPECIAL + WORDS).index(word) for word in words.split()]], axis=0)
    return vector / np.linalg.norm(vector)


@pytest.mark.parametrize("name", ["static", "transformer"])
def test_vectors_are_the_librarys_at_length_one(request, name):
    model, short = request.getfixturevalue(name), [one for one in texts() if one.count(" ") < 27]
    from sentence_transformers import SentenceTransformer

    found = text.embed(short, fresh(model))
    theirs = SentenceTransformer(str(model)).float().encode(short, normalize_embeddings=True)
    assert found.dtype == np.float32
    np.testing.assert_allclose(found, theirs, atol=0.005)


@pytest.mark.parametrize(
    ("file", "content", "expected"),
    [
        ("README.md", "Any text will do.", direction("flood river")),
        ("1_Pooling/config.json", '{"pooling_mode_cls_token": true}', direction("flood")),
        ("1_Pooling/config.json", '{"pooling_mode": "max"}', direction("flood river", np.max)),
        (
            "README.md",
            'Each text should start with "query: ".',
            direction("[UNK] [UNK] flood river"),
        ),
        (
            "config.json",
            '{"_name_or_path": "desk/e5-small-v2"}',
            direction("[UNK] [UNK] flood river"),
        ),
        (
            "config_sentence_transformers.json",
            '{"prompts": {"query": "dam ", "Clustering": "comet "}}',
            direction("comet flood river"),
        ),
    ],
    ids=range(6),
)
def test_a_model_is_used_as_its_card_asks(onnx_model, file, content, expected):
    (onnx_model / file).parent.mkdir(exist_ok=True)
    (onnx_model / file).write_text(content)
    np.testing.assert_allclose(
        text.embed(["flood river"], fresh(onnx_model))[0], expected, atol=0.005
    )


def test_the_start_middle_and_end_of_a_long_text_are_read(onnx_model):
    long = "flood " * 100 + "comet " * 100 + "strike " * 100
    expected = direction("flood") + direction("comet") + direction("strike")
    found = text.embed([long], fresh(onnx_model))[0]
    np.testing.assert_allclose(found, expected / np.linalg.norm(expected), atol=0.005)


def test_a_vector_depends_on_its_text_alone(model):
    torch = pytest.importorskip("torch")

    together = text.embed(texts(), fresh(model))
    assert np.array_equal(text.embed(texts()[::-3], fresh(model)), together[::-3])
    settings, before = fresh(model), torch.get_num_threads()
    torch.set_num_threads(3)
    try:
        with ThreadPoolExecutor(4) as pool:
            alone = list(pool.map(lambda one: text.embed([one], settings), texts()))
        assert torch.get_num_threads() == 3
    finally:
        torch.set_num_threads(before)
    assert np.array_equal(np.vstack(alone), together)


def test_links_and_handles_say_nothing(model):
    dressed = "RT @desk: #flood <b>river</b> http://t.co/a1"
    found = text.embed(["flood river", dressed, "", "@desk http://t.co/a1 !"], fresh(model))
    assert np.array_equal(found[0], found[1])
    assert found.any(axis=1).tolist() == [True, True, False, False]
    assert text.embed([], fresh(model)).shape == (0, found.shape[1])


def test_words_that_a_static_model_lacks_give_zeros(static):
    assert not text.embed(["zebra quartz"], fresh(static)).any()


def test_a_text_is_embedded_once_while_it_is_among_the_latest(static, monkeypatch):
    monkeypatch.setattr(cache, "_CACHE_BYTES", 20 * (32 + cache._BYTES_OF_AN_ENTRY))
    settings = fresh(static)
    assert embedded_anew(settings, texts(10) * 3) == 10
    assert embedded_anew(settings, texts(30)) == 20
    assert embedded_anew(settings, texts(30)) == 10


def test_documents_are_embedded_without_boilerplate(transformer):
    settings = fresh(transformer)
    plain = bodies()
    posts = posts_of([*with_form("{} | Valley Tribune", plain), "and so it is"])
    slot = text.with_embeddings(posts, text.slot_terms(posts, settings), settings)
    assert len(slot.embeddings) == len(slot.corpus)
    assert np.array_equal(
        slot.embeddings[slot.document_of_post], text.embed([*plain, ""], settings)
    )


def test_the_work_can_be_stopped(transformer):
    settings, stop = fresh(transformer), Event()
    stop.set()
    with pytest.raises(CancelledError):
        text.embed(texts(), settings, stop)
    assert embedded_anew(settings, texts()) > 100
