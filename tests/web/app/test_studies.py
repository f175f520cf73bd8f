"""Whole studies in a browser, from a file to a validated finding."""

import gzip
import sys
from pathlib import Path

import polars as pl
import pytest

import topictide
from tests import invented
from tests.compare import chain_about

pytestmark = pytest.mark.slow

AIRLINE = Path(__file__).parents[4] / "shared/corpora/airline_raw.csv.gz"
AXE = Path(sys.prefix) / "node_modules/axe-core/axe.min.js"


def figure(reader, name):
    return reader.on(".figures div", "(one) => one.querySelector('dd').textContent", name)


def tab_to(reader, text):
    for _ in range(80):
        if text in reader.focused[:60]:
            return reader.press("Enter")
        reader.press("Tab")
    raise AssertionError(f"the Tab key doesn't reach {text}")


@pytest.mark.skipif(not AIRLINE.exists(), reason="needs the corpora")
@pytest.mark.parametrize(("browser", "width"), [("chromium", 390), ("firefox", 1280)])
def test_a_study_of_airline_tweets(browser, width, serve, use, tmp_path):
    rows = pl.read_csv(gzip.decompress(AIRLINE.read_bytes()), infer_schema=False)[::8]
    rows = rows.sort("tweet_created")
    reader = use(serve(tmp_path), width=width)
    assert "None yet" in reader.text("main")
    reader.drop({"tweets.csv": rows[:-200].write_csv()})
    reader.until(".rows-read", rows["name"][0])
    reader.choose("timezone", "America/Los_Angeles")
    reader.choose("slot", "1d")
    reader.until(".rows-read", rows["tweet_created"][0][11:16])
    reader.click("button", "Find the stories")
    reader.until("#status", "stored")
    run = topictide.open(tmp_path / "tweets.tide")
    assert figure(reader, "Posts") == f"{len(run.posts()):,}"

    first, second = run.stories().sort("posts", descending=True).head(2).to_dicts()
    reader.go(f"story/{first['story']}")
    reader.click("button", "Merge")
    reader.type(f"#{second['story']}")
    reader.until("dialog .tick", f"#{second['story']} ")
    reader.click("dialog .tick", f"#{second['story']} ")
    total = first["posts"] + second["posts"]
    reader.until("dialog td b", str(total))
    reader.click("dialog button", "Merge")
    reader.until(".figures dd", str(total))
    reader.click(".figures a.count")
    reader.click(".chooser")
    reader.click("button", "Exclude")
    reader.until("dialog td b", str(total - 1))
    reader.click("dialog button", "Exclude")
    reader.until("h2", f"{total - 1} posts")
    assert len(run.posts(story=first["story"])) == total - 1
    assert reader.evaluate("() => document.documentElement.scrollWidth") <= width

    reader.go("add")
    reader.drop({"more.csv": rows[-200:].write_csv()})
    reader.until("button", "Add the posts").click("button", "Add the posts")
    reader.until("#status", "200 records read")
    assert figure(reader, "Posts") == f"{len(run.posts()):,}"

    reader.go("trends?before=20 Feb 2015")
    assert len(reader.texts(".forest li")) == len(run.trends(before="2015-02-20"))
    assert reader.saved(".forest", "svg").startswith(b"<svg")
    reader.go("export")
    saved = pl.read_csv(reader.saved(".rows li:nth-child(2)", "csv"))
    assert saved["story", "posts"].equals(run.stories()["story", "posts"])


@pytest.mark.parametrize("browser", ["chromium", "firefox"])
def test_correcting_and_coding_by_keyboard(browser, serve, use, run_file, planted):
    server, flood = serve(run_file), chain_about(planted, "flood")
    reader, label = use(server, f"story/{flood}"), "<img src=x onerror=alert(1)>"
    tab_to(reader, "Rename")
    reader.type(label)
    reader.press("Enter")
    reader.until("h1", label)
    assert reader.focused == "Rename"
    tab_to(reader, "Validate")
    reader.on("[name=size]", "(one) => (one.focus(), one.select())")
    reader.type("20")
    reader.press("Enter")
    for coder in "A", "B":
        reader.until("[name=coder]").on("[name=coder]", "(one) => one.focus()")
        reader.type(coder)
        reader.press("Enter")
        for at in range(20):
            # A page with an answer that is not yet saved would ask before it is left.
            reader.until(".judging b", f"Post {at + 1} of")
            if (coder, at) == ("A", 5):  # The coder stops, and comes back.
                reader = use(server, reader.address[1:]).until(".judging b", "Post 6 of")
            reader.press("y" if "flood" in reader.text(".card") else "n")
    reader.until(".figures", "Agreement of 2 coders")
    assert figure(reader, "Precision") == figure(reader, "Agreement") == "100%"
    assert "Validated" in reader.go(f"story/{flood}")

    reader.go("edits")
    tab_to(reader, "Undo")
    reader.until("main", "Nothing has been edited")
    assert topictide.open(run_file).edits().is_empty()


def test_the_page_follows_a_writer_and_keeps_its_place(serve, use, run_file, planted):
    server, flood = serve(run_file), chain_about(planted, "flood")
    reader = use(server, f"posts?story={flood}&page=2")
    reader.click(".post:nth-child(15) .chooser")
    reader.rest()
    before, size = reader.box(".post:nth-child(15)")["y"], len(planted.posts(story=flood))
    more = [post | {"id": f"n{post['id']}"} for post in invented.posts({"flood": [10]}, seed=3)]
    topictide.open(run_file).add(more, workers=1)
    reader.until("h2", f"26 to 50 of {size + len(more)} posts")
    assert reader.box(".post:nth-child(15)")["y"] == pytest.approx(before, abs=2)
    assert reader.text(".chosen-bar b") == "1 chosen"

    reader.go(f"story/{flood}")
    reader.click("button", "Rename")
    reader.type("Floods")
    server.close()
    reader.press("Enter")
    reader.until("dialog", "The app has stopped")
    assert reader.on("dialog input", "(one) => one.value") == "Floods"


@pytest.mark.skipif(not AXE.exists(), reason="needs `make axe`")
def test_no_screen_has_a_serious_finding(serve, use, run_file, planted):
    server, flood = serve(run_file), chain_about(planted, "flood")
    server.do("edit", action="rename", story=flood, label="Floods")
    server.do("draw", story=flood, size=20)
    for coder, fits in ("A", True), ("B", False):
        server.do("judge", number=1, coder=coder, place=0, fits=fits)
    views = f"""overview story/{flood} posts?q=flood stories trends edits code code/1
        code/1?coder=A export code/9"""
    found = []

    def check(screen):
        audit = """async () => (await axe.run()).violations
            .filter(({ impact }) => ["serious", "critical"].includes(impact))
            .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 120)}`)"""
        found.extend((screen, width, scheme, each) for each in reader.evaluate(audit))
        assert reader.evaluate("() => document.documentElement.scrollWidth") <= width, screen

    for width, scheme in (1280, "light"), (390, "dark"):
        reader = use(server, width=width)
        reader.page.emulate_media(color_scheme=scheme)
        reader.evaluate(AXE.read_text("utf-8"))
        for view in views.split():
            reader.go(view)
            check(view)
        reader.go(f"story/{flood}")
        reader.click("button", "Merge")
        reader.until("dialog .tick").click("dialog .tick")
        reader.until("dialog td")
        check("merge")
        reader.press("Escape")
        reader.go("add")
        reader.drop({"a.csv": pl.DataFrame(invented.posts()[:9]).write_csv()})
        reader.until(".rows-read")
        check("add")
        reader.page.emulate_media(color_scheme="light")
    assert found == []
