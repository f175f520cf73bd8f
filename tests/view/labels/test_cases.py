"""Invented streams whose names are easily broken."""

import random

import topictide
from tests import invented
from topictide.text import terms_of

SUBJECTS = {
    "New York": "tunnel flooding rain commuters pumps subway",
    "New Zealand": "coach squad stadium victory rugby final",
    "White House": "spokesman briefing press veto senate bill",
    "Article 50": "deadline talks treaty notice withdrawal customs",
    "WHO": "outbreak cases vaccine clinic fever doses",
}
FORMS = [
    "паром парома паромом паромы",
    "шторм шторма штормом шторме",
    "остров острова островом острове",
    "пассажир пассажиры пассажиров пассажирам",
]


def stories(lines):
    posts = [invented.post(line, n / len(lines), str(n)) for n, line in enumerate(lines)]
    return topictide.track(posts, slot="1d", workers=1).stories()


def test_names_of_several_words_stay_whole():
    chance = random.Random(0)
    lines = [
        " ".join([name, *chance.sample(words.split(), 4)])
        for name, words in SUBJECTS.items()
        for _ in range(24)
    ]
    labels = stories(lines)["label"]
    assert [name for name in SUBJECTS if not labels.str.contains(name).any()] == []


def test_an_inflected_word_is_one_keyword_and_once_in_the_label():
    chance = random.Random(0)
    lines = [" ".join(chance.choice(word.split()) for word in FORMS) for _ in range(30)]
    label, keywords = stories(lines).sort("posts")["label", "keywords"].row(-1)
    for words in terms_of(label), keywords:
        assert words and max(len({*words} & {*word.split()}) for word in FORMS) == 1
