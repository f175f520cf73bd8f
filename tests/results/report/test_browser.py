"""The page as a reader uses it."""

import pytest

import topictide
from tests import invented
from tests.compare import chain_about
from tests.results.report.pages import click_bar, go
from topictide.results.report import page as writer
from topictide.results.report.contents import Room

pytestmark = pytest.mark.slow

expect = pytest.importorskip("playwright.sync_api").expect


def lane_of(page, chain):
    return page.locator(".lanes .lane", has=page.locator(f'a[href="#story/{chain}"]'))


def test_a_bar_of_the_overview_leads_to_its_posts(visit, planted):
    flood = chain_about(planted, "flood")
    page = visit(planted)
    expect(page.locator(".lanes .lane")).to_have_count(len(planted.chains()))
    lane = lane_of(page, flood)
    for mark in (".born", ".back", ".quiet", "path.open"):
        expect(lane.locator(mark)).to_have_count(1)

    click_bar(lane.locator(".strip"), 7, 10)
    expect(page.locator(".reading .badge")).to_have_text("Back")
    assert page.url.endswith(f"#story/{flood}?slot=2021-03-08")
    (row,) = planted.timeline().filter(chain=flood, event="back").to_dicts()
    posts = {post["id"]: post for post in planted.posts().to_dicts()}
    cards = page.locator(".post").all_inner_texts()
    assert len(cards) == len(row["typical_ids"]) > 1
    for card, post in zip(cards, map(posts.get, row["typical_ids"]), strict=True):
        assert card.startswith(f"{post['author']}\n8 Mar 2021, {post['time']:%H:%M}")
        assert post["text"] in card and card.endswith(f"id {post['id']}")


def test_a_shared_link_opens_the_same_view(visit, planted):
    flood = chain_about(planted, "flood")
    page = visit(planted, f"story/{flood}")
    page.get_by_role("link", name="Shares").click()
    expect(page.locator(".course .scale")).to_contain_text("%")
    page.locator(".terms").get_by_role("link", name="levee").click()
    weight = planted.terms().filter(chain=flood, term="levee")["weight"].max()
    expect(page.locator(".terms [aria-current]")).to_have_text("levee")
    shown = page.locator(".terms + .chart .scale").inner_text()
    assert float(shown.rstrip("%")) == pytest.approx(100 * weight, abs=0.51)
    page.locator(".appearances").get_by_role("link", name="2 Mar 2021").click()
    expect(page.locator(".reading .over")).to_contain_text("2 Mar 2021")

    other = visit(planted, page.url.partition("#")[2])
    assert other.inner_text("main") == page.inner_text("main")


def test_search(visit, planted):
    page = visit(planted)
    page.keyboard.press("/")
    page.keyboard.type("TÉLESC orbit")
    expect(page.locator(".result")).to_have_count(1)
    page.locator(".result .headline a").click()
    expect(page.locator(".kicker")).to_contain_text(f"#{chain_about(planted, 'comet')} ")
    page.go_back()
    expect(page.locator("#search")).to_have_value("TÉLESC orbit")
    assert "No story has all" in go(page, "search?q=telescope+(ballot")
    go(page, "search?q=%232")
    expect(page.locator(".result .id")).to_have_text(["#2"])


def test_front_pages_follow_the_timeline(visit, planted):
    page = visit(planted, "slot/2021-03-01T00:00:00+00:00")
    badges = {"born": ["New"], "back": ["Back"], "continuing": []}
    for (slot,), rows in planted.timeline().group_by("slot", maintain_order=True):
        if slot.day > 1:
            page.get_by_role("link", name="Later").click()
        expect(page.locator("h1")).to_have_text(f"{slot.day} Mar 2021")
        assert page.locator(".story .headline").all_inner_texts() == rows["headline"].to_list()
        expected = [badge for event in rows["event"] for badge in badges[event]]
        assert page.locator(".story .badge").all_text_contents() == expected
    expect(page.locator(".notice")).to_contain_text("partial")


def test_the_keyboard_reaches_the_posts(visit, planted):
    page = visit(planted)
    flood = chain_about(planted, "flood")
    lane_of(page, flood).locator("a").focus()
    for key in ("Tab", "ArrowRight", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#tip")).to_contain_text("8 Mar 2021")
    page.keyboard.press("Enter")
    expect(page.locator(".reading .over")).to_contain_text("8 Mar 2021")
    page.locator(".course .strip").focus()
    page.keyboard.press("Home")
    page.keyboard.press("Enter")
    expect(page.locator(".reading .over")).to_contain_text("1 Mar 2021")
    expect(page.locator(".course .strip")).to_be_focused()


def test_a_period_has_its_own_top_stories(visit, planted):
    page = visit(planted)
    page.get_by_label("From").select_option(label="8 Mar 2021")
    expect(lane_of(page, chain_about(planted, "comet"))).to_have_count(0)
    expect(page.locator(".lanes .lane")).to_have_count(3)


def test_merges_are_drawn_and_linked(visit, merged):
    page = visit(merged)
    comet, election = (chain_about(merged, word) for word in ("comet", "election"))
    expect(lane_of(page, election).locator(".merge")).to_have_count(1)
    expect(lane_of(page, comet)).to_have_count(0)
    go(page, f"chain/{comet}")
    expect(page.locator(".kicker")).to_contain_text(f"#{election} ")
    expect(page.locator(".notice")).to_contain_text(f"#{comet} (7 Mar 2021)")


def test_sentiment_and_a_stretch_without_data(visit, moody):
    page = visit(moody)
    expect(page.locator(".legend")).to_contain_text("no data")
    gap, whole = (page.locator(f".volume {part}").bounding_box() for part in (".gap", ".strip"))
    assert gap["x"] - whole["x"] == pytest.approx(3 / 7 * whole["width"], abs=1)
    expect(page.locator(".lanes .quiet")).to_have_count(0)
    go(page, f"story/{chain_about(moody, 'flood')}")
    chart = page.locator('[data-key="Sentiment"]')
    click_bar(chart, 5, 7)
    expect(page.locator(".reading .over")).to_contain_text("7 Mar 2021")
    expect(page.locator(".reading .sentiment")).to_contain_text("negative")


def test_the_hierarchy(visit, planted):
    page = visit(planted, "hierarchy/2021-03-09?top=all")
    leaves = planted.hierarchy("2021-03-09", None).leaves
    topics = page.locator(".dendrogram li > :first-child").all_inner_texts()
    assert sorted(map(int, topics)) == leaves["topic"].to_list()
    joins = "".join(path.get_attribute("d") for path in page.locator(".branches path").all())
    assert joins.count("V") == len(leaves) - 1
    page.get_by_placeholder("Find a word").fill("levee")
    page.keyboard.press("Enter")
    expect(page.locator("mark").first).to_have_text("levee")
    assert 0 < page.locator(".dendrogram li").count() < len(leaves)
    page.get_by_role("link", name="several").click()
    expect(page.locator("h1")).to_have_text("5 Mar 2021 to 10 Mar 2021")
    page.locator("a.words", has_text="levee").first.click()
    expect(page.locator(".kicker")).to_contain_text(f"#{chain_about(planted, 'flood')} ")


def test_a_thousand_topics(visit):
    posts = [invented.post(f"aa{n}x bb{n // 3}x " * 2, n / 4000, str(n)) for n in range(1500)]
    run = topictide.track(posts, slot="1d", topics=1100, iterations=5, workers=1)
    assert len(run.topics()) >= 1000
    page = visit(run, "hierarchy")
    expect(page.locator(".dendrogram li")).to_have_count(40)
    go(page, "hierarchy?top=all")
    expect(page.locator(".dendrogram li")).to_have_count(len(run.topics()))


def test_about_a_hindsight_run(visit):
    posts = [*invented.posts(per_day=12), {"id": "x", "time": "never", "text": "flood"}]
    run = topictide.track(posts, slot="1d", preset="ddtm", topics=3, min_count=2, workers=1)
    page = visit(run, "about")
    text = page.inner_text("main")
    for line in (
        f"Stored as posts\t{len(posts) - 1}",
        "Skipped\t1",
        "--preset\tddtm",
        "hindsight:",
    ):
        assert line in text
    expect(page.locator(".curve .point")).to_have_count(len(run.bic()))
    assert f"at {run.bic().filter('chosen')['chains'].item()}," in text


def test_the_page_says_what_it_left_out(visit, planted, monkeypatch):
    monkeypatch.setattr(writer, "Room", lambda: Room(rows=1, posts=1, leaves=1))
    page = visit(planted, "slot/2021-03-09")
    expect(page.locator("footer")).to_contain_text("Stories in this page: 1 of 4.")
    expect(page.locator("main")).to_contain_text("holds 1 of the slot's 3 stories")
    assert "1 of 4\ttopictide export planted.tide stories" in go(page, "about")
    assert "left out" in go(page, f"story/{chain_about(planted, 'comet')}")


def test_the_hour_that_the_clocks_repeat_is_two_slots(visit):
    times = ("2021-10-31T00:30:00Z", "2021-10-31T01:30:00Z")
    posts = [{"time": time, "text": "night owls"} for time in times]
    page = visit(topictide.track(posts, slot="1h", timezone="Europe/Paris", workers=1), "slot")
    expect(page.locator("h1")).to_have_text("31 Oct 2021, 02:00 +01:00")
    page.get_by_role("link", name="Earlier").click()
    expect(page.locator("h1")).to_have_text("31 Oct 2021, 02:00 +02:00")
