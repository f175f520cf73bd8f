import re

import polars as pl
import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

import topictide
from tests import invented
from tests.compare import chain_about
from topictide.text.search.matching import matching_texts as matching
from topictide.text.search.query import parse
from topictide.view.search import matching_posts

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
WORDS = {"flu": {0, 1}, "the": {0, 2, 4}, "shot": {1}, "law": {3}, "car": {4}, "пожар": {6}}
QUERIES = {
    "bird flu": [0, 1],
    '"bird flu"': [0],
    "“bird flu”": [0],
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
    "* - ?": [],
    "flu NOT shot": [0],
    "flu AND NOT shot": [0],
    "bird and shot": [1],
    "NOT (flu OR car* OR case OR study)": [6, 7],
    "(bird shot) OR measles": [1, 2],
    "bird (shot OR measles)": [1],
    "measles OR flu NOT farm": [1, 2],
    "flu -(shot keeper) -[law]": [0],
    "(flu NOT (bird NOT farm)) OR (law AND health)": [0, 3],
    "law OR NOT (flu OR the OR study OR brexit)": [3, 6],
    '"not" OR "or"': [],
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
    try:
        query = parse("".join(pieces[:5]))
    except topictide.TopictideError:
        reject()
    with run._view() as stories:
        found = matching_posts(stories.session, query)
    assert len(found) == (len(matching(TEXTS, query)) if query else 0)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("(flu OR bird", "a bracket is not closed"),
        ("flu) bird", "was not opened"),
        ("flu ()", "a word is missing before )"),
        ("flu AND", "missing before the end"),
        ("OR flu", "missing before OR"),
        ("flu NOT", "missing before the end"),
        ("“bird flu", "a quotation is not closed"),
        ("flu not shot", "write NOT in capitals"),
        ("flu Or shot", "write OR in capitals"),
        ("flu | shot", "write OR"),
        ("flu NOT shot OR farm", "add brackets"),
        ("flu OR -shot", "add brackets"),
        ("bird w/5 flu", "there is no w/5"),
        ("wom*n", "only at the end"),
        ("(" * 99 + "flu" + ")" * 99, "nested"),
        ("flu " * 600, "over 500 words"),
    ],
)
def test_what_cannot_be_parsed_is_refused(run, query, cause):
    for use in run.search, lambda q: run.posts(search=q), lambda q: run.define("Mine", q):
        with pytest.raises(topictide.TopictideError, match=re.escape(cause)):
            use(query)


def test_a_long_list_of_alternatives(run):
    query = " OR ".join([*(f"{first}{second}word" for first in WORDS for second in WORDS), "law"])
    assert run.posts(search=query)["id"].to_list() == ["3"]


def joined(parts):
    pair = st.tuples(parts, parts)
    return st.one_of(
        pair.map(lambda p: (f"({p[0][0]} AND {p[1][0]})", p[0][1] & p[1][1])),
        pair.map(lambda p: (f"({p[0][0]} OR {p[1][0]})", p[0][1] | p[1][1])),
        pair.map(lambda p: (f"({p[0][0]} NOT {p[1][0]})", p[0][1] - p[1][1])),
    )


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.recursive(st.sampled_from(list(WORDS.items())), joined, max_leaves=6))
def test_operators_are_those_of_sets(run, pair):
    assert set(map(int, run.posts(search=pair[0])["id"])) == pair[1]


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
