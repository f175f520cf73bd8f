"""Hostile posts, runs with next to nothing, broken links and odd queries, in a browser."""

from urllib.parse import quote
from xml.etree import ElementTree

import pytest

import topictide
from tests import invented
from tests.compare import chain_about
from topictide.answers import Hit
from topictide.queries.search import find

pytestmark = pytest.mark.slow

MARKUP = "</script><img src=x onerror=alert(1)><!-- {{ 7 * 7 }}"
IMAGE = "http://127.0.0.1/picture.svg"
VIEWS = ("overview", "slot", "hierarchy", "hierarchy?windows=several", "search?q=flood")
VIEWS += ("compare", "compare?items=term:flood&by=author", "compare?items=story:1;term:x", "about")


@pytest.fixture(scope="module")
def hostile():
    posts = invented.posts({"flood": range(3), "comet": range(3)})
    for post in posts:
        if post["label"] == "flood":
            post["text"] = f"{post['text']} {MARKUP} \u202eשלום עולם {'W' * 600} constructor"
            post["author"] = f"@SUM(1)\x07{MARKUP}{'w' * 300}"
            post["id"] = f"javascript:alert('{post['id']}')"
            post["links"] = ["javascript:alert(1)", "http://127.0.0.1/a?b=\"'><b>"]
            post["images"] = [IMAGE]
    run = topictide.track(posts, slot="1d", workers=1)
    run.rename(chain_about(run, "flood"), MARKUP + "W" * 100)
    run.summarize(chain=chain_about(run, "flood"))
    return run


@pytest.mark.parametrize("width", [360, 1200])
def test_posts_stay_text_and_inside_the_page(visit, hostile, width):
    reader = visit(hostile, "about", width, title=MARKUP + "W" * 200)
    for view in (*VIEWS, f"search?q={'W' * 300}", f"chain/{chain_about(hostile, 'flood')}"):
        text = reader.go(view)
        assert reader.evaluate("document.documentElement.scrollWidth") <= width, view
        assert not reader.texts("img") and "\u202e" not in text
        links = reader.evaluate("[...document.links].map((a) => a.getAttribute('href'))")
        assert all(link.startswith(("#", "http://127.0.0.1/a?")) for link in links)
    assert reader.text("h1").startswith(MARKUP) and MARKUP in reader.page.title()
    assert f"{MARKUP} שלום עולם" in reader.text(".reading .post .text")
    assert reader.on(".post .out", "(link) => link.rel") == "noopener noreferrer"


def test_names_stay_text_in_saved_files(visit, hostile):
    view = f"compare?items=story:{chain_about(hostile, 'flood')}&by=author"
    reader = visit(hostile, view, title=MARKUP + "W" * 200)
    drawing = ElementTree.fromstring(reader.saved(".board", "svg"))
    assert drawing[0].text.startswith(MARKUP)
    assert {one.tag.split("}")[1] for one in drawing.iter()} == {
        "svg",
        "title",
        "rect",
        "text",
        "line",
        "path",
    }
    head = reader.saved(".board", "csv").decode().splitlines()[0]
    assert head.count(f",'@SUM(1){MARKUP}") == 3


def test_an_image_loads_only_when_asked(visit, hostile, faults):
    reader = visit(hostile, f"chain/{chain_about(hostile, 'flood')}", title=MARKUP + "W" * 200)
    assert faults == []
    with reader.page.expect_response(IMAGE):
        reader.click("button", "Load image from 127.0.0.1")
    assert faults.pop() == IMAGE


@pytest.mark.parametrize(
    ("posts", "words"),
    [
        ([invented.post("the river is rising", 0, "a")], "only one post"),
        (
            [invented.post("the", day, str(day)) for day in (0, 1, 9)],
            "3 posts: no post has a usable",
        ),
        (invented.posts({"flood": [0], "comet": [0]}), "All stories fall in one day"),
    ],
)
def test_a_run_with_little_says_so(visit, posts, words):
    reader = visit(topictide.track(posts, slot="1d", workers=1), "chain/1")
    texts = [reader.go(view) for view in VIEWS]
    assert words in texts[0]
    assert not [text for text in texts if "NaN" in text or "undefined" in text]


def test_a_run_that_was_killed_before_its_first_slot(visit, monkeypatch):
    monkeypatch.setattr("topictide.pipeline.model.model_pending", lambda *_, **__: None)
    reader = visit(topictide.track(invented.posts(), slot="1d", workers=1), "chain/1")
    texts = [reader.go(view) for view in VIEWS]
    assert "unfinished" in texts[0] and "No stories" not in texts[0]
    assert "Not modelled yet" in texts[-1]


def test_links_that_lead_nowhere(visit, planted):
    reader = visit(planted)
    for link in ("chain/99", "chain", "strand/x", "constructor", "%E0%A4%A"):
        assert reader.go(link).startswith("Nothing to show")
    assert "“%” is not a date" in reader.go("hierarchy/%")
    assert "Course" in reader.go("chain/1?slot=never&term=__proto__&measure=x&from=1999&to=1999")
    assert "no posts in that period" in reader.go("overview?from=2021-03-09&to=2021-03-02&open=x,9")
    assert "no story or strand" in reader.go("compare?items=story:99;x;story:1&by=constructor")


TEXTS = [
    "Bird flu: the U.S. studies e-mail from AT&amp;T's Wi-Fi",
    "Flu in a bird, says @Zoë_K http://example.org/flu",
    "L’été à São Paulo: Straße closed, 50 cars can’t pass #Carnival",
    "Nurses nursed the nurse; they stopped caring about care",
    "東京で地震がありました Землетрясение в городе",
]
QUERIES = """
    flu | "bird flu" | “Bird FLU | flu -bird | -flu | flu? | bird-flu | birds OR cars
    flu AND study | US | u.s. | email | at&t | wifi | zoe | @Zoë | example | ete | "sao paulo"
    strasse | 50 | can't | cant | #carnival | car | car* | "bird f*" | nursing | stopping | stops
    studied | cared | carpet | 地震 | 東京で地震 | городе | OR | * | " | - | (flu | flu OR
    OR flu -bird OR car | floods | deluge | flu NOT study | flu AND NOT (study OR says)
    (bird OR car) (study OR closed) | NOT flu | nurse OR (flu -[wifi]) | flu and study | flu not a
    flu NOT bird OR car | flu) | bird w/2 flu | f*u | "flu in a bird" | "study bird"
"""


def test_a_search_has_the_answers_of_the_run(visit):
    posts = invented.posts({"flood": range(2), "comet": range(2)})
    for number, post in enumerate(posts[:40]):
        post["text"] += f" {TEXTS[number % 7]}" if number % 7 < len(TEXTS) else ""
    run = topictide.track(posts, slot="1d", workers=1)
    run.rename(chain_about(run, "comet"), "After the deluge")
    reader, found = visit(run, "about"), 0
    reasons = {"name": "Its name matches", "subject": "Its subject", "mention": "A mention"}
    queries = [text.strip() for line in QUERIES.strip().splitlines() for text in line.split("|")]
    answers, refusals = {}, {}
    with run._view() as stories:
        for query in queries:
            try:
                answers[query] = [Hit(*row) for row in find(stories, query).hits.rows()]
            except topictide.TopictideError as error:
                refusals[query] = str(error).partition("': ")[2]
        sizes = dict(stories.facts("posts").rows())
    for query, hits in answers.items():
        text = reader.go(f"search?q={quote(query)}")
        assert reader.texts(".result .id") == [f"#{hit.story}" for hit in hits], query
        assert hits or "No post matches" in text
        for hit, why in zip(hits, reader.texts(".why"), strict=True):
            words = ", ".join(f"“{word}”" for word in hit.words)
            expected = f"{reasons[hit.why]}: {hit.matches} of {sizes[hit.story]} posts"
            assert why == expected + (words and f", as {words}"), query
        found += bool(hits)
    assert found > 35 and len(refusals) > 8
    for query, cause in refusals.items():
        assert f"can't be read: {cause}." in reader.go(f"search?q={quote(query)}")
