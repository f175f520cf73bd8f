"""Hostile posts, runs with next to nothing, and broken links, in a browser."""

import pytest

import topictide
from tests import invented
from tests.compare import chain_about
from tests.results.report.pages import go

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "</script><img src=x onerror=alert(1)><!-- {{ 7 * 7 }}"
IMAGE = "http://127.0.0.1/picture.svg"
VIEWS = ("overview", "slot", "hierarchy", "hierarchy?windows=several", "search?q=flood", "about")


@pytest.fixture(scope="module")
def hostile():
    posts = invented.posts({"flood": range(3), "comet": range(3)})
    for post in posts:
        if post["label"] == "flood":
            post["text"] = f"{post['text']} {MARKUP} \u202eשלום עולם {'W' * 600} constructor"
            post["author"] = MARKUP + "w" * 300
            post["id"] = f"javascript:alert('{post['id']}')"
            post["links"] = ["javascript:alert(1)", "http://127.0.0.1/a?b=\"'><b>"]
            post["images"] = [IMAGE]
    run = topictide.track(posts, slot="1d", workers=1)
    run.rename(chain_about(run, "flood"), MARKUP + "W" * 100)
    return run


@pytest.mark.parametrize("width", [360, 1200])
def test_posts_stay_text_and_inside_the_page(visit, hostile, width):
    page = visit(hostile, "about", title=MARKUP + "W" * 200)
    page.set_viewport_size({"width": width, "height": 800})
    for view in (*VIEWS, f"search?q={'W' * 300}", f"chain/{chain_about(hostile, 'flood')}"):
        text = go(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
        assert page.locator("img").count() == 0 and "\u202e" not in text
        links = page.eval_on_selector_all("a", "all => all.map((a) => a.getAttribute('href'))")
        assert all(link.startswith(("#", "http://127.0.0.1/a?")) for link in links)
    assert page.inner_text("h1").startswith(MARKUP) and MARKUP in page.title()
    expect(page.locator(".post .text").first).to_contain_text(f"{MARKUP} שלום עולם")
    expect(page.locator(".post .out").first).to_have_attribute("rel", "noopener noreferrer")


def test_an_image_loads_only_when_asked(visit, hostile, requests):
    page = visit(hostile, f"chain/{chain_about(hostile, 'flood')}")
    assert requests == []
    with page.expect_response(IMAGE):
        page.get_by_role("button", name="Load image from 127.0.0.1").click()
    assert requests.pop() == IMAGE


@pytest.mark.parametrize(
    ("posts", "words"),
    [
        ([invented.post("the river is rising", 0, "a")], "only one post"),
        ([invented.post("the", day, str(day)) for day in (0, 1, 9)], "No stories were found in 3"),
        (invented.posts({"flood": [0], "comet": [0]}), "All stories fall in one slot"),
    ],
)
def test_a_run_with_little_says_so(visit, posts, words):
    page = visit(topictide.track(posts, slot="1d", workers=1), "chain/1")
    texts = [go(page, view) for view in VIEWS]
    assert words in texts[0]
    assert not [text for text in texts if "NaN" in text or "undefined" in text]


def test_a_run_that_was_killed_before_its_first_slot(visit, tmp_path, monkeypatch):
    monkeypatch.setattr("topictide.pipeline.model.model_pending", lambda *_, **__: None)
    page = visit(topictide.track(invented.posts(), slot="1d", workers=1), "chain/1")
    texts = [go(page, view) for view in VIEWS]
    assert "unfinished" in texts[0] and "No stories" not in texts[0]
    assert "Not modelled yet" in texts[-1]


def test_links_that_lead_nowhere(visit, planted):
    page = visit(planted)
    for link in ("chain/99", "chain", "slot/1999", "hierarchy/%", "constructor", "%E0%A4%A"):
        assert go(page, link).startswith("Nothing to show")
    assert "Course" in go(page, "chain/1?slot=never&term=__proto__&measure=x")
    assert "Top stories" in go(page, "overview?from=2021-03-09&to=2021-03-02")
