import json
import random
from math import log
from pathlib import Path

import numpy as np
import pytest

import topictide
from tests import invented
from topictide.records import SENTIMENTS
from topictide.text.sentiment import classifier as sentiment
from topictide.text.sentiment import labelled, naive_bayes
from topictide.text.sentiment.cues import cues

# No lexicon knows these.
SLANG = {"negative": "grotch", "neutral": "blurp", "positive": "zindle"}


def labels(classifier, *texts):
    return [SENTIMENTS[label] for label in classifier.classify(texts)]


def examples(classes=SENTIMENTS, count=30):
    chance = random.Random(0)
    texts = [post["text"] for post in invented.posts({"comet": [0]}, per_day=count)]
    return [
        invented.post(f"{text} {SLANG[label]}", chance.random(), f"{label}{number}")
        | {"label": label}
        for number, text in enumerate(texts)
        for label in classes
    ]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("The crew was good", "positive"),
        ("The crew wasn’t very good", "negative"),
        ("No queue, good crew, lovely day", "positive"),
        ("Train at nine :(", "negative"),
        ("Train at nine :D", "positive"),
        ("Train at nine 😭", "negative"),
        ("Train at nine <3", "positive"),
        ("Train at 9:30 @happy http://t.co/great", "neutral"),
        ("", "neutral"),
    ],
)
def test_the_built_in_model(text, label):
    assert labels(sentiment.classifier("vader"), "I will not", text, "awful")[1] == label


def test_weights_follow_the_published_formula():
    present = np.array([[0.6, 0.1, 0.2], [0.3, 0.3, 0.3], [0.01, 0.02, 0.09]])

    def weight(likelihoods):
        gain = entropy = 0.0
        for given in (likelihoods, 1 - likelihoods):
            p_value = sum(given) / 3
            gain += p_value * sum(p / sum(given) * log(3 * p / sum(given)) for p in given)
            entropy -= p_value * log(p_value)
        return gain / entropy

    expected = np.array([weight(row) for row in present])
    assert naive_bayes.kl_weights(present) == pytest.approx(expected / expected.mean(), abs=1e-12)


def test_copies_stay_on_one_side_of_the_split():
    posts = labelled.Labelled([f"post {n % 20}" for n in range(60)], np.arange(60) % 2)
    training, held_out = labelled.split(posts)
    assert np.bincount(held_out.labels).tolist() == [6, 6]
    assert not set(training.texts) & set(held_out.texts)


def test_a_trained_model_is_scored_used_and_stored(cli):
    invented.write(Path("labelled.jsonl"), [*examples(), invented.post("no label", 0, "x")])
    trained = cli("sentiment", "train", "labelled.jsonl", "-o", "model.json")
    assert trained.out.splitlines()[-1].split() == ["macro", "1.000", "0.333"]
    assert "1 without a text or a label" in trained.err

    texts = {"grotch ferry": "negative", "zindle ferry": "positive", "blurp ferry": "neutral"}
    texts["wonderful, superb ferry"] = "positive"  # from the lexicon
    posts = [invented.post(text, day, text) for day, text in enumerate(texts)]
    topictide.track(posts[:1], "r.tide", slot="1d", sentiment_model="model.json", workers=1)
    topictide.track(posts[:2], "r.tide", sentiment_model="model.json", workers=1)
    Path("model.json").unlink()
    run = topictide.track(posts, "r.tide", workers=1)
    for each in (run, run.rebuild(workers=1)):
        assert dict(each.posts().select("id", "sentiment").rows()) == texts
    with pytest.raises(topictide.TopictideError, match=r"vader conflicts .*\(trained, checksum"):
        run.add(posts, sentiment_model="vader")


def test_two_classes_in_a_table_without_times(cli):
    rows = [
        f"{post['text']};{post['label'][:3].upper()} "
        for post in examples(["negative", "positive"])
    ]
    Path("labelled.csv").write_text("\n".join(["Text;Mood", *rows]))
    assert (
        cli("sentiment", "train", "labelled.csv", "-o", "m.json", "--label-field", "mood").status
        == 0
    )
    classifier = sentiment.classifier(Path("m.json").read_text())
    assert labels(classifier, "grotch", "zindle") == ["negative", "positive"]
    assert labels(classifier, "blurp") != ["neutral"]


@pytest.mark.parametrize(
    ("posts", "message"),
    [
        (examples(["neutral"]), "every label is neutral"),
        (
            [post | {"label": n % 2 * 4} for n, post in enumerate(examples())],
            "unknown labels '0', '4'",
        ),
        (examples(count=3), "too few different posts"),
        ([invented.post("ferry", 0, "a")], "--label-field"),
    ],
)
def test_bad_labels(cli, posts, message):
    invented.write(Path("labelled.jsonl"), posts)
    assert message in cli("sentiment", "train", "labelled.jsonl", "-o", "model.json").error()
    assert not Path("model.json").exists()


def test_the_model_never_replaces_the_input(cli):
    invented.write(Path("a.json"), examples())
    assert "the input itself" in cli("sentiment", "train", "a.json", "-o", "./a.json").error()


def test_the_model_replaces_an_older_model_but_no_other_file(cli, run_file):
    invented.write(Path("a.json"), examples())
    before = run_file.read_bytes()
    assert "not a sentiment model" in cli("sentiment", "train", "a.json", "-o", run_file).error()
    assert run_file.read_bytes() == before
    Path("m.json").touch()
    assert [cli("sentiment", "train", "a.json", "-o", "m.json").status for _ in range(2)] == [0, 0]


def test_typographic_marks_are_read_as_typed_ones():
    typed, typeset = "Isn't, don't go... good cafe\u0301!", "Isn’t, don´t go… ｇｏｏｄ café！"
    assert cues([typeset], pairs=True).equals(cues([typed], pairs=True))


MODEL = {"format": "topictide-sentiment", "version": 1, "base": [0, 1, 0], "features": {}}


@pytest.mark.parametrize(
    "content",
    [None, b"", b"\xff\x00", b"[1]", {"version": 2}, {"base": [0, 1]}, {"features": {"a": "b"}}],
)
def test_a_file_that_is_no_model(cli, posts_file, content):
    if content is not None:
        data = content if isinstance(content, bytes) else json.dumps(MODEL | content).encode()
        Path("m.json").write_bytes(data)
    line = cli("run", posts_file, "-o", "r.tide", "--sentiment-model", "m.json").error()
    assert line.startswith("Error: --sentiment-model m.json: ")
    assert not Path("r.tide").exists()
