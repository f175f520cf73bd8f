import random

import pytest

from topictide.records import SlotPosts
from topictide.settings import Settings
from topictide.text import document_texts, slot_terms
from topictide.text.boilerplate import trim

SUBJECTS = [
    "ferry storm pier island captain deck crossing passengers",
    "budget mayor council taxes audit deficit treasurer motion",
    "wildfire smoke hillside drought blaze forest helicopter crews",
    "teachers strike union picket wages pupils classroom parents",
]
FOOTER = "This message is confidential. Northgate Holdings accepts no liability."
HEADLINE = "Rare comet lights up the northern sky"


def bodies(size=80, seed=0):
    chance = random.Random(seed)
    return [" ".join(chance.sample(chance.choice(SUBJECTS).split(), 5)) for _ in range(size)]


def with_form(form, texts, every=2):
    return [text if at % every else form.format(text) for at, text in enumerate(texts)]


def posts_of(texts):
    places, blank = list(range(len(texts))), [None] * len(texts)
    return SlotPosts(0, 1, places, list(map(str, places)), texts, *[blank] * 5)


def documents(slot):
    corpus = slot.corpus
    words = [corpus.vocabulary[token] for token in corpus.tokens]
    return [words[corpus.offsets[at] : corpus.offsets[at + 1]] for at in slot.document_of_post]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("every", [1, 2, 4])
@pytest.mark.parametrize(
    "form",
    [
        "{} - The Harbour Evening Courier",
        "{} | Valley Tribune",
        "VIDEO: {}",
        "UPDATE 2-{}",
        "BRIEF-{}",
        "PORT ELLEN (Newswire) - {}",
        "{}\nNo abstract available",
        "{}. © 2024 Lakeside Press. All rights reserved.",
        "{}\n\n-- \n" + FOOTER,
        "{} " + FOOTER,
        "{} Lumen Mart",
        "Lumen {}",
    ],
)
def test_boilerplate_changes_no_document(form, every, seed):
    texts = bodies(seed=seed)
    plain, dressed = (
        slot_terms(posts_of(each), Settings()) for each in (texts, with_form(form, texts, every))
    )
    assert documents(dressed) == documents(plain)
    assert plain.boilerplate == {}


def test_what_was_left_out_is_counted_by_post():
    texts = with_form("{} - Valley Tribune", bodies())
    posts = posts_of([*texts, texts[0], "Valley Tribune"])
    slot = slot_terms(posts, Settings())
    assert slot.boilerplate == {"Valley Tribune": 42}
    assert documents(slot)[-1] == []
    assert document_texts(posts, slot) == [*dict.fromkeys(bodies()), ""]


@pytest.mark.parametrize(
    "added",
    [
        [f"{word}! {HEADLINE}" for word in ["Wow", "Lovely", "Look", "Saw it", "Amazing", "Nice"]],
        [f"{body} RT @desk: {HEADLINE}" for body in bodies(20, seed=1)],
        [HEADLINE] * 20 + [f"{body}. {HEADLINE}" for body in bodies(20, seed=1)],
        [f"{body} #yycflood" for body in bodies(40, seed=1)],
        with_form("Ebola: {}", bodies(20, seed=1), 1)
        + [f"nurse {n} has Ebola now" for n in range(20)],
        [f"Skerry Line: {body}" for body in bodies(seed=1) if body.split()[0] in SUBJECTS[0]],
    ],
    ids=["comments", "quoted", "copied", "hashtag", "name in sentences", "one subject"],
)
def test_what_posts_are_about_is_kept(added):
    assert trim(bodies() + added).boilerplate == {}


def test_stock_sentences_in_any_order_are_kept():
    chance = random.Random(0)
    sentences = [f"The {word} is broken again." for word in " ".join(SUBJECTS).split()[:10]]
    texts = [" ".join(chance.sample(sentences, 4)) for _ in range(80)]
    assert list(trim(texts).boilerplate) == ["is broken again"]  # how every text ends


def test_a_small_slot_takes_evidence_from_earlier_ones():
    form = "{}\n" + FOOTER
    posts, earlier = (posts_of(with_form(form, bodies(size, size))) for size in (3, 40))
    assert slot_terms(posts, Settings()).boilerplate == {}
    assert list(slot_terms(posts, Settings(), [earlier]).boilerplate.values()) == [2, 2]


@pytest.mark.parametrize("preset", ["snow2014", "ddtm"])
def test_the_papers_keep_their_terms(preset):
    posts = posts_of(with_form("{} - Valley Tribune", bodies()))
    assert "tribune" in slot_terms(posts, Settings(preset=preset)).corpus.vocabulary


def test_any_text_is_safe():
    chance = random.Random(0)
    pieces = ["", " ", "\n", "\x1f", ". ", " - ", "(", "RT @a: ", "地震。", "a+b*", "TAG-", "…"]
    for size in 0, 1, 6, 60, 300:
        texts = [
            "".join(chance.choices([*pieces, body], k=6)) + chance.choice(["", " | a+b* Daily"])
            for body in bodies(size)
        ]
        assert all(len(rest) < len(text) for text, rest in trim(texts).texts.items())
