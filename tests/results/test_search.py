import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import topictide
from tests import invented
from tests.compare import chain_about
from topictide.results.search import matching_posts, parse
from topictide.results.search.posts import matching

TEXTS = [
    "Bird flu reaches the farms",
    "A flu shot for every bird keeper",
    "Measles cases rise in the U.S.",
    "Health care law stands",
    "Cars recalled at the CAFÉ",
    "Alzheimer’s studies use Wi-Fi, see http://example.test/flu",
    "Лесные пожары",
    "Article 50 &amp; #Brexit",
]
QUERIES = {
    "bird flu": [0, 1],
    '"bird flu"': [0],
    "“bird flu": [0],
    "measles?": [2],
    "car": [4],
    "car*": [3, 4],
    "cafe": [4],
    "Alzheimer's": [5],
    "study wifi": [5],
    "flu -shot": [0],
    "measles OR flu": [0, 1, 2],
    "shot OR farm bird": [0, 1],
    'flu -"bird flu"': [1],
    "пожар": [6],
    '"article 50" brexit': [7],
    "u.s. cases": [2],
    "amp": [],
    "": [],
    "( * - ?": [],
    "flu'; DROP TABLE posts --%": [],
}


@pytest.fixture(scope="module")
def run():
    posts = [invented.post(text, number / 100, str(number)) for number, text in enumerate(TEXTS)]
    return topictide.track(posts, slot="1d", workers=1)


@pytest.mark.parametrize(("query", "expected"), QUERIES.items())
def test_which_posts_match(run, query, expected):
    assert (
        sorted(map(int, run.posts(search=query)["id"])) == expected
        if parse(query)
        else not expected
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*" ".join(TEXTS).split(), *'"-*\ud800%_\0', "OR", " ", " "])))
def test_any_query_finds_what_reading_every_post_does(run, pieces):
    query = parse("".join(pieces[:5]))
    with run._view() as stories:
        found = matching_posts(stories.session, query)
    assert len(found) == (len(matching(TEXTS, query)) if query else 0)


def test_a_hit_says_why_and_how_many(planted):
    hits = planted.search("comets OR today")
    posts = planted.posts().filter(pl.col("text").str.contains("comet|today"))
    assert dict(hits["story", "matches"].rows()) == dict(
        posts["story"].drop_nulls().value_counts().rows()
    )
    assert hits["story", "why"].row(0) == (chain_about(planted, "comet"), "subject")
    assert hits["words"][0][0] == "comet"
    assert planted.search("zebra").schema == hits.schema


def test_show_lists_the_same_hits(planted, run_file, cli):
    page = cli("show", run_file, "--search", "today").out
    hits = planted.search("today")["story", "matches"].rows()
    places = [page.index(f"#{story} ") for story, _ in hits]
    assert places == sorted(places) and all(f": {n} of its " in page for _, n in hits)
