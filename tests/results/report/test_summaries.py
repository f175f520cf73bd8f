import pytest

import topictide
from tests import invented
from tests.compare import chain_about
from tests.results.report.pages import go

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_latest_summaries_are_shown_as_text(visit):
    posts = invented.posts()
    for post in posts:
        post["text"] = f"</script><svg onload=alert(1)> {post['text']}"
    run = topictide.track(posts, slot="1d", stopwords=["script", "svg", "onload", "alert"])
    flood = chain_about(run, "flood")
    run.summarize(chain=flood)
    course, briefing = run.summarize(chain=flood, focus="levee"), run.summarize(slot="2021-03-04")
    page = visit(run, f"chain/{flood}")
    expect(page.locator(".summary .text")).to_have_text(course["text"].to_list())
    expect(page.locator("section:has(> .summary) > .note")).to_have_text("Focused on levee.")
    page.locator(".summary summary").first.click()
    expect(page.locator(".summary bdi").first).to_have_text(", ".join(course["post_ids"][0]))
    assert "Fading" in go(page, "slot/2021-03-04")
    expect(page.locator(".summary .text")).to_have_text(briefing["text"].to_list())
    assert "Briefing" not in go(page, "slot/2021-03-05")
