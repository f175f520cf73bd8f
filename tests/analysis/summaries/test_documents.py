"""Extractive summaries of any document."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topictide import Summarizer, TopictideError
from topictide.analysis.summaries import sentences
from topictide.analysis.summaries.grounding import grounded

summarize = Summarizer().summarize


def test_a_summary_is_whole_sentences_in_their_order(article):
    whole, chosen = sentences.split(article), sentences.split(summarize(article))
    assert len(chosen) == 3 and chosen[0] == whole[0]
    assert chosen == [sentence for sentence in whole if sentence in chosen]


@pytest.mark.parametrize(
    "focus",
    ["Basement upstairs", ["basements"], {"basement": 2, "wheat": 0.01}, [("upstairs", 1)]],
)
def test_a_focus_brings_its_sentences_in(article, focus):
    assert "basement" not in summarize(article)
    assert "basement" in summarize(article, focus)


def test_weights_decide_between_topics(article):
    assert "Grain" in summarize(article, {"barley": 1, "basement": 0.001})
    assert "Grain" not in summarize(article, {"barley": 0.001, "basement": 1})


def test_without_removes_every_form_of_its_words(article):
    summary = summarize(article, focus="river", without=["Flooding", "levees"])
    assert "river" in summary and "flood" not in summary and "levee" not in summary


def test_nothing_is_said_twice():
    text = "The dam broke at noon on Monday. " * 3 + "On Monday at noon the dam broke! Mud came."
    assert summarize(text) == "The dam broke at noon on Monday. Mud came."


def test_the_end_of_a_long_text_is_read(article):
    assert "zeppelin" in summarize(article * 300 + "A zeppelin landed by the town.", "zeppelin")


def test_steering_that_finds_nothing_says_so(article, caplog):
    assert summarize(article, "zeppelin") == summarize(article)
    assert summarize("The dam broke.", without="dam") == ""
    assert "matches nothing in the text: zeppelin" in caplog.text
    assert "summary is empty" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((None,), "one str"),
        (("Text.", [3]), "focus takes words"),
        (("Text.", {"dam": -1}), "number from 0"),
        (("Text.", None, "?!"), "holds no word"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(TopictideError, match=cause):
        summarize(*arguments)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dr. Li left the U.S. on Jan. 5. It cost $1.5m.", 2),
        ("The U.S. Senate heard Sen. Warren. George W. Bush left.", 2),
        ('He said: "Go." She went.', 2),
        ("<p>A title</p><p>Some text http://a.example/b.c</p>", 2),
        ("川が氾濫した。橋が落ちた。", 2),
    ],
)
def test_sentences_end_where_a_reader_ends_them(text, expected):
    assert len(sentences.split(text)) == expected


@pytest.mark.parametrize(
    "text",
    ["a." * 100_000, "a-" * 100_000, "<a b=" + " " * 200_000 + "c"],
    ids=["dots", "dashes", "tag"],
)
def test_a_long_run_that_is_nearly_a_link_or_a_tag_stays_whole(text):
    assert "".join(sentences.split(text)) == " ".join(text.split())


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text(st.characters() | st.sampled_from(" .\n"), max_size=80))
def test_any_text_has_a_summary_of_its_own_sentences(text):
    summary = summarize(text)
    assert bool(summary) == bool(sentences.split(text))
    assert "\x1b" not in summary and "\n" not in summary


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("The Aller flooded Marbeck, and 340 residents left.", True),
        ("Boats took 350 residents.", False),
        ("Boats took three residents.", False),
        ("Boats took thousands of residents.", False),
        ("The Rhine flooded the town.", False),
        ("Hamburg was flooded.", False),
    ],
)
def test_a_sentence_with_a_name_or_number_of_its_own_is_dropped(article, sentence, kept):
    assert (
        grounded(f"The river rose. {sentence}", article) == ["The river rose."] + [sentence] * kept
    )


def test_the_base_install_never_imports_torch():
    program = "import sys, topictide; topictide.Summarizer().summarize('The dam broke.');"
    program += "print({'torch', 'transformers'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
