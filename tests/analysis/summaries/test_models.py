"""Abstractive summaries. These need the extra."""

import os
import subprocess
import sys

import pytest

from tests.compare import chain_about
from topictide import Summarizer, TopictideError
from topictide.analysis.summaries import loading
from topictide.analysis.summaries.grounding import grounded
from topictide.analysis.summaries.steering import Request, Steering

pytestmark = pytest.mark.slow

torch = pytest.importorskip("torch")


@pytest.fixture(scope="module")
def summarizer(model):
    return Summarizer(model)


def test_the_model_writes_and_is_steered(summarizer, article, caplog):
    plain = summarizer.summarize(article)
    steered = summarizer.summarize(article, focus="wheat harvest farmers")
    assert "wheat" in steered and steered != plain
    assert "river" in plain
    assert "river" not in summarizer.summarize(article, without="river")
    assert " ".join(grounded(steered, article)) == steered
    assert caplog.text == ""


def test_the_end_of_a_long_text_reaches_the_model(summarizer, article):
    filler = " ".join(f"Ward{n}a and Ward{n}b of the town were flooded." for n in range(300))
    text = f"{article} {filler} A zeppelin landed near the hangar, and its pilot brought blankets."
    assert "zeppelin" in summarizer.summarize(text, focus="zeppelin hangar pilot")


def test_topical_attention_multiplies_the_odds_of_a_word(model):
    """Against the attention that the unsteered network reports, in its first layer and step."""
    loaded = loading.load(model)
    network, source = loaded._network, "The river flooded the farm and the hospital."
    network.set_attn_implementation("eager")
    network.get_decoder().config._attn_implementation = "eager"
    seen = []
    layer = network.get_decoder().block[0].layer[1].EncDecAttention
    layer.register_forward_hook(lambda _, args, outputs: seen.append(outputs[-1]))
    steering = Steering({"farm": 0.5}, {"hospital": 1.0})
    loaded.write([Request(source, [], 1, how, 2.0, False) for how in (Steering(), steering)])
    plain, steered = seen[0][:, :, 0]
    tokens = loaded._tokenizer.tokenize(f"summarize: {source}", add_special_tokens=True)
    factors = torch.ones(len(tokens))
    factors[tokens.index("▁farm")], factors[tokens.index("▁hospital")] = torch.e, 0
    expected = plain * factors
    torch.testing.assert_close(steered, expected / expected.sum(-1, keepdim=True))


def test_one_failure_falls_back_and_is_tried_again(run, model, monkeypatch, cli):
    from topictide.analysis.summaries.model import Model

    write, flood = Model.write, chain_about(run, "flood")
    early = run.posts().filter(chain=flood)["text"][:90]

    def failing(self, requests):
        if any(text in request.source for request in requests for text in early):
            raise RuntimeError("out of order")
        return write(self, requests)

    with monkeypatch.context() as patch:
        patch.setattr(Model, "write", failing)
        outcome = cli("summarize", "news.tide", "--chain", flood, "--model", model)
    assert "Extractive, as the model failed" in outcome.out and "out of order" in outcome.err
    assert run.summaries()["method"].to_list() == ["fallback", "abstractive"]
    assert run.summaries()["text"][0] == run.summarize(chain=flood)["text"][0]
    assert set(run.summarize(chain=flood, model=model)["method"]) == {"abstractive"}
    monkeypatch.setattr(loading, "load", None)
    assert set(run.summarize(chain=flood, model=model)["method"]) == {"abstractive"}


def test_a_folder_serves_as_a_model(summarizer, article, tmp_path):
    with pytest.raises(TopictideError, match="holds no whole model"):
        Summarizer(tmp_path)
    summarizer._model._network.save_pretrained(tmp_path)
    summarizer._model._tokenizer.save_pretrained(tmp_path)
    assert Summarizer(tmp_path).summarize(article) == summarizer.summarize(article)
    (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(TopictideError, match="no encoder-decoder"):
        Summarizer(tmp_path)


def test_a_model_out_of_reach_gets_one_line(run, model):
    command = [sys.executable, "-m", "topictide", "summarize", "news.tide", "--chain", "1"]
    ended = subprocess.run(
        [*command, "--model", "nobody/nothing"],
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
        capture_output=True,
        text=True,
    )
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 1 and "`hf download nobody/nothing`" in line
