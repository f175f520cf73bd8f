import random

import pytest

from topictide.store.samples import Opening
from topictide.view.kinds import Stream, is_routine
from topictide.view.labels import samples

DAY = 86_400_000_000
FIRMS = [a + b for a in ("Alder", "Birch", "Cedar", "Elm", "Fir") for b in "abcdefgh"]
WORDS = ["troops", "rebels", "fled", "border", "town", "talks", "envoy", "shelling", "aid"]
WORDS += ["convoy", "port", "leader", "vote"]


def routine(write, *, days=10, author=lambda n: None, bursts=False, has_sentences=True):
    found = [Opening(0, n % days * DAY, author(n), write(n)) for n in range(len(FIRMS))]
    stream = Stream(has_sentences, ["all"])
    return is_routine(samples((0, one) for one in found)[0], bursts, stream)


def report(n):
    chance = random.Random(n)
    words = chance.sample(WORDS, 6)
    words.insert(chance.randrange(1, 6), "in Marbeck")
    return "The " + " ".join(words)


@pytest.mark.parametrize(
    "write",
    [
        lambda n: f"{FIRMS[n]} Holdings Declares Quarterly Dividend",
        lambda n: f"{FIRMS[n]} fund says its net asset value was {n} at the close",
        lambda n: f"{FIRMS[n]} {WORDS[n % 13]} {n} pct",
        lambda n: f"Factbox: {report(n)}",
        lambda n: "Thank you!",
    ],
)
def test_forms_columns_and_pleasantries_are_routine(write):
    assert routine(write)


def test_one_outlets_articles_on_an_event_are_news():
    def article(n):
        return (f"By the wire staff. Last updated at {n} GMT. " + f"{report(n)}. " * 12)[:280]

    assert not routine(article, author=lambda n: "herald", bursts=True)


def test_a_notice_that_is_sent_again_each_day_outweighs_its_strays():
    notices = [f"Listing: {FIRMS[n]} withdrawn" for n in range(4)]
    assert routine(lambda n: notices[n % 4] if n < 28 else report(n), days=7)


def under_headings(*headings):
    def write(n):
        words = " ".join([FIRMS[n], *random.Random(n).sample(WORDS, 8)]).title()
        return report(n) if n % 2 else f"{headings[n // 2 % len(headings)]} {words}"

    return write


def test_titles_under_several_headings_add_up_to_routine():
    write = under_headings("Filing:", "Market Surveys:", "TABLE-")
    assert routine(write, days=11, bursts=True)
    assert not routine(write, days=1, bursts=True)
    assert not routine(write, days=11, bursts=True, author=lambda n: FIRMS[n])


def test_a_heading_that_is_the_subject_of_the_other_posts_marks_no_routine():
    assert not routine(under_headings("Marbeck:"), days=11, bursts=True)


def test_news_is_not():
    assert not routine(report)


def test_news_in_a_house_style_of_capitals_is_not():
    assert not routine(lambda n: report(n).title(), has_sentences=False)


def test_a_headline_that_many_pass_on_is_not():
    line = "The cycling union strips the champion of his seven titles"
    assert not routine(lambda n: f"{line}, {FIRMS[n]}", days=1, bursts=True)


def test_one_accounts_feature_is_routine_unless_the_run_is_its_own():
    assert routine(report, author=lambda n: "desk")
    assert not routine(report, author=lambda n: "all")
    assert not routine(report, author=lambda n: f"desk{n % 3}")
