import random
from collections import Counter

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topictide
from tests import invented
from topictide import text
from topictide.store.samples import Opening
from topictide.text.stopwords import is_always_stopword
from topictide.view.labels import name_of, samples
from topictide.view.unique_labels import unique_labels

ASIDES = "today again tonight now soon yesterday reportedly finally suddenly still once twice"


def label(*texts):
    """Name a group whose keywords weigh by the texts that have them."""
    terms = pl.Series([term for one in texts for term in set(text.terms_of(one))], dtype=pl.String)
    terms = terms.filter(~is_always_stopword(terms)).sort()
    weights, spelled = Counter(text.stems(terms)), dict(zip(text.stems(terms), terms, strict=True))
    keywords = [(spelled[stem], stem, count**2) for stem, count in weights.most_common(20)]
    found = samples((0, Opening(0, 0, None, one)) for one in texts)
    return name_of(found.get(0), keywords).label


def varied(*patterns):
    """Twelve texts that share nothing but what the patterns do."""
    own = [f"zu{word}" for word in ASIDES.split()]
    return [patterns[at % len(patterns)].format(word) for at, word in enumerate(own)]


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["{}: it is the Affordable Care Act, they say"], "Affordable Care Act"),
        (["{}, and so in New York", "for New York, {}"], "New York"),
        (["they will have Article 50, {}", "{}: all about Article 50"], "Article 50"),
        (["{}, my lost luggage!", "where is the lost luggage? {}"], "Lost luggage"),
        (["{}, says AT&T, and so does T-Mobile", "for T-Mobile, {}, or AT&T"], "AT&T and T-Mobile"),
        (["{}, it is the iPad", "THE IPAD, {}", "an iPad, {}"], "iPad"),
        (["a helicopter crash, {}, and it is in Glasgow"], "Glasgow: helicopter crash"),
        (["{}: erupción del volcán", "por la erupción del volcán, {}"], "Erupción del volcán"),
        (["{}: это лесной пожар", "а лесные пожары, {}", "и лесной пожар, {}"], "Лесной пожар"),
        (["{}。台風情報。", "台風情報、{}"], "台風情報"),
    ],
)
def test_a_label_is_a_phrase_as_it_is_written(patterns, expected):
    assert label(*varied(*patterns)) == expected


def test_an_acronym_that_is_a_function_word_stays():
    assert "WHO" in label(*varied("{}, warns the WHO of cholera", "on cholera the WHO is {}"))


def test_an_acronym_in_every_text_outweighs_the_keywords():
    texts = varied("WHO cholera cases, {}", "WHO vaccine cases, {}", "WHO cholera vaccine, {}")
    assert label(*texts).startswith("WHO")


def test_a_lone_word_gains_what_is_most_said_of_it():
    others = [f"{word}, the luggage" for word in varied("{}a") + varied("{}o")]
    lost = varied("{}i, lost luggage", "{}u, it is lost, that luggage")[:6]
    assert label(*others, *lost) == "Lost luggage"


def test_a_word_is_doubled_only_in_a_name():
    assert label(*varied("{}, the harbour harbour harbour")) == "Harbour"
    assert label(*varied("{}, and so in Bora Bora")) == "Bora Bora"


def test_keywords_name_texts_whose_openings_lack_them():
    found = samples((0, Opening(0, 0, None, one)) for one in varied("{}, a general method"))
    keywords = [(word, word, 3.0) for word in ("crane", "berth", "quay")]
    assert name_of(found[0], [*keywords, ("method", "method", 1.0)]).label == "Crane, berth"


def test_a_word_is_said_once_whatever_its_forms():
    texts = varied("the floods, {}", "{}, and flooding", "a flood, {}")
    assert label(*texts).lower().count("flood") == 1


def test_a_part_of_a_subject_does_not_name_the_whole():
    texts = varied("{}, an allergy", "the allergy, {}", "{} - allergy", "a peanut allergy, {}")
    assert label(*texts) == "Allergy"


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.text("ab cD#@-&'.1é水\n", max_size=30), max_size=8))
def test_any_texts_get_one_line(texts):
    assert "\n" not in label(*texts)


def test_namesakes_are_told_apart(planted):
    rows = pl.DataFrame({"id": [3, 5, 7, 9], "posts": [8, 2, 9, 2], "name": "Floods"})
    rows = rows.with_columns(extras=["Elmford"], peak_slot=planted.slots()["slot"].first())
    with planted._view() as stories:
        labels = unique_labels(stories, rows, ["floods"])
    assert labels == {
        7: "Floods (Elmford)",
        3: "Floods (2021-03-01)",
        5: "Floods (#5)",
        9: "Floods (#9)",
    }


def test_one_label_whether_a_story_is_asked_for_alone_or_with_all(planted):
    table = planted.stories()
    assert table["label"].n_unique() == len(table)
    for story, name in table["story", "label"].rows():
        with planted._view() as stories:
            assert (stories.label(story), stories.find(name)) == (name, story)


@pytest.mark.parametrize("unknown", ["the", "?", "12 34", "no such story"])
def test_an_unknown_label_is_refused(planted, unknown):
    with pytest.raises(topictide.TopictideError, match="has no story"):
        planted.posts(story=unknown)


def test_a_period_names_a_story_by_its_own_posts():
    chance, posts = random.Random(0), []
    for day in range(6):
        matter = "sugar labels" if day == 5 else "anthrax scare"
        for number in range(20):
            more = ", ".join(chance.sample(ASIDES.split(), 2))
            line = f"the Harbour Health Agency inspectors, {more}, on the {matter}"
            posts.append(invented.post(line, day + 0.1 + number / 100, f"{day}-{number}"))
    run = topictide.track(posts + invented.posts({"comet": range(6)}), slot="1d", workers=1)
    first, last = (run.posts().filter(id=id)["story"][0] for id in ("0-0", "5-0"))
    if first != last:
        run.merge(first, last)
    with run._view() as stories:
        story = stories.story_of(first)
        assert stories.labels([story], (1, 2))[story] == stories.label(story)
        assert "anthrax" not in stories.labels([story], (5, 5))[story].lower()
    run.rename(story, "Mine")
    with run._view() as stories:
        assert stories.labels([story], (5, 5)) == {story: "Mine"}
