"""What a journalist does with the page, in both browsers."""

import csv
import io
import itertools
import re
import struct
from xml.etree import ElementTree

import polars as pl
import pypdf
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("browser", ["chromium", "firefox"])]

CUT_OFF = """() => [...document.querySelectorAll("main *:not(svg, svg *, .unseen, i)")]
    .filter((one) => one.checkVisibility())
    .filter((one) => {
        const clips = getComputedStyle(one).overflowX !== "visible";
        const isCut = clips && one.scrollWidth > one.clientWidth + 1;
        return isCut || one.getBoundingClientRect().right > innerWidth + 1;
    })
    .map((one) => one.outerHTML.slice(0, 100))"""


@pytest.fixture(scope="module")
def flood(weekly):
    return weekly.stories().filter(label="Floods")["story"].item()


def printed(reader):
    sheets = pypdf.PdfReader(io.BytesIO(reader.pdf())).pages
    return [" ".join(sheet.extract_text().split()) for sheet in sheets]


def steps(reader):
    return reader.evaluate("() => navigation.entries().length")


def test_a_period_keeps_to_itself(visit, weekly, flood):
    reader = visit(weekly, "overview?from=2014-01-06&to=2014-12-31&open=none")
    rows = weekly.timeline(level="story").filter(pl.col("slot").dt.year() == 2014)
    posts = sum(slot["posts"] for slot in weekly.slots().to_dicts() if slot["slot"].year == 2014)
    assert reader.texts(".kicker") == ["weeks of 6 Jan 2014 to 31 Mar 2014"]
    assert reader.texts(".figures dd")[:3] == [str(posts), str(rows["story"].n_unique()), "13"]
    sizes = reader.texts(".lanes .size")
    assert f"{rows.filter(story=flood)['posts'].sum()} postspeak 40, week of 3 Feb 2014" in sizes
    assert all(
        re.fullmatch(r"[1-9]\d* postspeak \d+, week of \d+ \w+ 2014.*", size) for size in sizes
    )
    assert reader.on(".quotation", "(link) => link.hash").count("from=2014-01-06&to=2014-12-31")
    reader.click("a.label", "Floods")
    assert reader.text(".reading .over b") == "Week of 3 Feb 2014"
    assert "Week of 3 Feb 2014" in reader.text(".figures")
    reader.go("overview?from=2014-03-03&to=2014-03-09")
    assert len(reader.texts(".lanes .size")) == 5


def test_a_link_finds_the_slot_that_holds_its_date(visit, weekly, flood):
    reader = visit(weekly, "slot/2014-02-05")
    assert reader.text("h1") == "Week of 3 Feb 2014"
    assert "Week of 3 Feb 2014" in reader.go("hierarchy/2014-02-09T23:59")
    reader.go(f"story/{flood}?slot=2014-01-01&term=Sandbags")
    assert reader.text(".reading .over b") == "Week of 30 Dec 2013"
    assert "13 of the " in reader.text(".terms")
    assert "Peak: 12 posts, week of 3 Feb 2014" in reader.text(".terms")
    assert "No post of this story has “comet”" in reader.go(f"story/{flood}?term=comet")
    assert "This is the last week" in reader.go("slot/2020")
    assert reader.text("h1") == "Week of 31 Mar 2014 (partial)"


def test_a_typed_date_is_one_step(visit, weekly):
    reader = visit(weekly, "slot")
    before = steps(reader)
    reader.click("input[name=date]")
    reader.type("8 Jan 2014")
    assert reader.address == "#slot"
    reader.press("Enter")
    assert (reader.address, steps(reader)) == ("#slot/2014-01-06", before + 1)

    reader.go("overview?to=2013-12-02")
    reader.click("input[name=from]")
    reader.type("Feb 3, 2014")
    reader.press("Enter")
    assert reader.texts(".kicker") == ["weeks of 3 Feb 2014 to 31 Mar 2014"]
    reader.click(".choices a", "2013")
    assert reader.texts(".kicker") == ["4 Nov 2013 to 31 Dec 2013"]


def test_back_and_a_change_of_measure_keep_the_place(visit, weekly):
    reader = visit(weekly, "overview?order=size&open=none")
    reader.click(".choices a", "Shares")
    reader.click(".more")
    labels = reader.texts("a.label")
    assert len(labels) > 20
    box = reader.show("a.label", labels[-3])
    reader.click("a.label", labels[-3])
    assert reader.evaluate("() => scrollY") == 0
    assert reader.texts(".course [aria-current]") == ["Shares"]
    reader.back()
    assert (reader.texts("a.label"), reader.focused) == (labels, labels[-3])
    assert reader.box("a.label", labels[-3])["y"] == pytest.approx(box["y"], abs=2)
    reader.go("overview?order=size&open=none")
    assert (reader.texts("a.label"), reader.focused) == (labels, labels[-3])
    assert reader.box("a.label", labels[-3])["y"] == pytest.approx(box["y"], abs=2)


def test_turning_a_phone_keeps_the_place(visit, weekly):
    reader = visit(weekly, "overview?order=size&open=none", width=390)
    reader.tap(".more")
    labels = reader.texts("a.label")
    reader.on(
        ".lanes > li", "(one) => scrollBy(0, one.getBoundingClientRect().top + 2)", labels[17]
    )
    reader.rest()
    for size in ((800, 390), (390, 800)):
        reader.resize(*size)
        assert reader.texts("a.label") == labels
        assert reader.box(".lanes > li", labels[17])["y"] == pytest.approx(0, abs=4)


def test_a_tap_shows_a_value_before_it_leaves(visit, weekly, flood):
    reader = visit(weekly, f"story/{flood}", width=390)
    reader.tap(".course .strip", across=13.5 / 22)
    assert reader.address == f"#story/{flood}"
    assert reader.text("#tip").startswith("Week of 3 Feb 2014\n40 posts")
    reader.tap("#tip button", "→")
    reader.tap("#tip a")
    assert reader.address == f"#story/{flood}?slot=2014-02-10"
    assert 0 < reader.box(".reading .over")["y"] < reader.box(".reading .headline")["y"] < 200
    for _ in range(2):
        reader.tap(".course .strip", across=4.5 / 22)
    assert reader.text(".reading .over b") == "Week of 2 Dec 2013"


def test_nothing_is_cut_off_on_a_phone(visit, weekly, flood):
    reader = visit(weekly, "about", width=320)
    compared = f"compare?items=story:{flood}"
    for view in (
        "overview",
        "slot",
        f"story/{flood}",
        "hierarchy",
        "search?q=river",
        "about",
        f"{compared};term:rain",
        f"{compared}&by=author",
    ):
        reader.go(view)
        assert reader.evaluate(CUT_OFF) == [], view
    boxes = [reader.box("nav a", name) for name in reader.texts("nav a")]
    for one, after in itertools.pairwise(boxes):
        assert after["left"] - one["right"] >= 10 or after["top"] >= one["bottom"]


def test_a_printed_story_is_whole(visit, weekly, flood):
    reader = visit(weekly, f"story/{flood}")
    on_screen = reader.texts(".appearances li")
    sheets = printed(reader)
    text = " ".join(sheets)
    assert len(on_screen) == 12 and reader.texts(".appearances li") == on_screen
    for slot in weekly.slots()["slot"]:
        assert f"Week of {slot.day} {slot:%b %Y}" in text
    assert not re.search("Show more|SVG|Counts|Compare|Front pages", text)
    for sheet in sheets:
        axes = re.findall(r"2013 ?(?:18 Nov|Dec ?Jan|Jan ?2014)", sheet)
        assert sheet.count("Posts per week") <= len(axes), sheet
    assert "Posts per week" in sheets[0]


def test_printed_lanes_have_dates_on_every_sheet(visit, weekly):
    reader = visit(weekly, "overview?order=size&open=none")
    sheets = printed(reader)
    with_lanes = [sheet for sheet in sheets if "peak" in sheet]
    assert len(with_lanes) > 1 and all(
        re.search("Jan ?2014 Feb Mar", sheet) for sheet in with_lanes
    )
    assert f"Not printed: {len(weekly.stories()) - 15} more stories." in " ".join(sheets)


def test_the_keyboard_keeps_a_visible_focus(visit, weekly, flood):
    reader = visit(weekly, f"story/{flood}")
    reader.on(".appearances a", "(one) => one.focus()", "Week of 9 Dec")
    reader.press("Enter")
    assert reader.text(".reading .over b") == reader.focused == "Week of 9 Dec 2013"
    reader.press("Tab")
    assert reader.evaluate("() => document.activeElement.parentNode.className") == "keywords"
    reader.on(".course .strip", "(one) => one.focus()")
    reader.press("Home", "ArrowRight")
    assert reader.text("#tip").startswith("Week of 11 Nov 2013\n1 post,")
    reader.press("Enter")
    assert reader.text(".reading .over b") == "Week of 11 Nov 2013"
    assert reader.evaluate("() => document.activeElement.matches('.course .strip')")

    reader.go("overview")
    reader.on(".more", "(one) => one.focus()")
    for _ in range(6):
        reader.press(*["Shift+Tab"] * 5)
        top = reader.evaluate("() => document.activeElement.getBoundingClientRect().top")
        assert top >= reader.box(".ruler")["bottom"]


def test_a_new_search_replaces_the_old_and_starts_at_the_top(visit, weekly):
    reader = visit(weekly, "search?q=-comet")
    reader.evaluate("() => scrollTo(0, 900)")
    reader.press("/")
    reader.type("SANDBAG")
    assert reader.text("h1") == "SANDBAG" and reader.evaluate("() => scrollY") == 0
    reader.click(".result a.label", "Floods")
    assert "13 of the " in reader.text(".terms")
    reader.back()
    assert reader.on("#search", "(box) => box.value") == "SANDBAG"


def test_words_typed_in_the_hierarchy(visit, weekly):
    reader = visit(weekly, "hierarchy/2014-02-03")
    topics = weekly.hierarchy("2014-02-03", None).leaves["keywords"].to_list()
    reader.click("input[name=q]")
    reader.type("flood")
    reader.press("Enter")
    found = sum("flood" in words for words in topics)
    assert reader.text("[role=status].note").startswith(f"{found} of {len(topics)} topics ha")
    assert len(reader.texts(".dendrogram li")) == found < len(topics)
    assert reader.text(".dendrogram a").startswith("Floods #")
    reader.type(" river")
    reader.click(".choices a", "several")
    assert reader.address == "#hierarchy/2014-02-03?q=flood+river&windows=several"


def test_a_chart_is_saved_with_its_title_units_dates_and_source(visit, weekly, flood):
    reader = visit(weekly, f"story/{flood}")
    drawing = ElementTree.fromstring(reader.saved(".course", "svg"))
    text = " ".join(drawing.itertext())
    for words in (
        "Floods",
        "Posts per week",
        "Weeks of 4 Nov 2013 to 31 Mar 2014",
        "Peak: 60 posts, week of 2 Dec 2013",
        "Jan 2014",
        "Source: Stories",
        "UTC",
    ):
        assert words in text
    png = reader.saved(".course", "png")
    assert struct.unpack(">II", png[16:24]) == (1600, 2 * int(drawing.get("height")))
    assert len(png) > 20_000
    rows = list(csv.DictReader(io.StringIO(reader.saved(".course", "csv").decode("utf-8-sig"))))
    timeline = weekly.timeline(level="story").filter(story=flood)
    assert [int(row["Floods: posts"]) for row in rows] == timeline["posts"].to_list()
    assert [row["Start of week (UTC)"] for row in rows] == [f"{t:%F}" for t in timeline["slot"]]
    assert [row["Partial"] for row in rows] == ["no"] * 21 + ["yes"]
