"""What each view shows, against the run's tables."""

import csv
import io
import sys
from pathlib import Path
from xml.etree import ElementTree

import polars as pl
import pytest

import topictide
from tests import invented
from tests import stranded as plan
from tests.compare import chain_about
from topictide.web.report import page as writer
from topictide.web.report.contents import Room

pytestmark = pytest.mark.slow

AXE = Path(sys.prefix, "node_modules/axe-core/axe.min.js")


def saved_rows(reader, scope):
    return list(csv.DictReader(io.StringIO(reader.saved(scope, "csv").decode("utf-8-sig"))))


def test_a_story_has_one_name_size_and_peak(visit, weekly):
    reader, stories = visit(weekly, "overview?order=size&open=none"), weekly.stories()
    reader.click(".more")
    lanes = dict(zip(reader.texts("a.label"), reader.texts(".lanes .size"), strict=True))
    assert len(lanes) == len(stories)
    for story in stories.to_dicts():
        peak = f"week of {story['peak_slot'].day} {story['peak_slot']:%b %Y}"
        size = lanes[f"{story['label']} #{story['story']}"]
        assert size.startswith(f"{story['posts']} postspeak {story['peak_posts']}, {peak}")
    reader.go("overview?open=none")
    events = stories.filter(kind="event").sort("rank")["story"][:15]
    assert reader.texts("a.label .id")[: len(events)] == [f"#{id}" for id in events]


def test_a_bar_leads_to_typical_and_random_posts(visit, planted):
    flood, reader = chain_about(planted, "flood"), visit(planted, "overview?open=none")
    reader.click(f'.lane:has([href="#story/{flood}"]) .strip', across=0.75)
    assert reader.address == f"#story/{flood}?slot=2021-03-08"
    (row,) = planted.timeline().filter(chain=flood, event="back").to_dicts()
    posts = planted.posts().filter(story=flood, slot=row["slot"])
    cards = {
        f"{post['author']}8 Mar 2021, {post['time']:%H:%M}{post['text']}id {post['id']}": post["id"]
        for post in posts.to_dicts()
    }
    reader.click(".reading .more")
    typical = [cards[card] for card in reader.texts(".reading > .posts .post")]
    assert typical == list(dict.fromkeys([row["example_id"], *row["typical_ids"]]))
    assert len({cards[card] for card in reader.texts(".reading .random .post")}) == 3
    assert len(reader.texts(".rest .random .post")) == 8
    headline, day = reader.text(".lead a"), reader.text(".lead small")
    reader.click(".lead a")
    assert reader.text(".reading .over b") == day
    assert reader.text(".reading .post .text") == headline


def test_a_front_page_and_its_new_stories(visit, weekly):
    reader = visit(weekly, "slot/2014-02-24")
    reader.click("a.button", "Later")
    rows = weekly.timeline(level="story").filter(pl.col("slot").dt.date() == pl.date(2014, 3, 3))
    assert sorted(reader.texts(".story .headline")) == sorted(rows["headline"])
    reader.click(".choices a", "New 4")
    assert sorted(reader.texts(".story .headline")) == sorted(rows.filter(event="born")["headline"])
    assert "This week is partial" in reader.go("slot/2014-03-31")


def test_strands_and_splits(visit, stranded):
    reader, labels = visit(stranded), dict(stranded.strands()["strand", "label"].rows())
    in_order = [f"{labels[id]} strand {id}" for id in (plan.ELECTION, plan.STRIKE, plan.FLOOD)]
    assert reader.texts(".strands a.label") == in_order
    reader.click(".toggle")
    assert reader.texts(".strands a.label") == []
    assert "2 posts are in no strand" in reader.go(f"story/{plan.VALLEY}")
    assert [size.split()[0] for size in reader.texts(".strands .size")] == ["40", "10", "60"]
    reader.click("summary", "1 story split off")
    assert f"#{plan.DOCKS} split off (4 Mar 2021)" in reader.text(".lineage")
    reader.click(".strands a.label", labels[plan.STRIKE])
    assert reader.text("h1") == labels[plan.STRIKE] and reader.text(".figures dd") == "22"
    assert f"#{plan.VALLEY} (10 posts)" in reader.text(".notice")
    assert all(id.startswith(f"id 1 {plan.STRIKE} ") for id in reader.texts(".post .id"))
    assert len(reader.texts(".post")) > 3
    assert "It split from" in reader.go(f"story/{plan.DOCKS}")


def test_merges_are_drawn_and_linked(visit, merged):
    comet, election = (chain_about(merged, word) for word in ("comet", "election"))
    reader = visit(merged, f"chain/{comet}")
    assert f"#{election} " in reader.texts(".kicker")[0] and len(reader.texts(".event.merge")) == 1
    reader.click("summary", "1 chain merged in")
    assert f"#{comet} merged in (7 Mar 2021)" in reader.text(".lineage")


def test_comparing_stories_strands_and_words(visit, stranded):
    reader = visit(stranded, f"story/{plan.DOCKS}")
    reader.click("a.button", "Compare")
    for typed, group in ((f"strand {plan.FLOOD}", "Strands"), ("comet OR telescope", "Words")):
        reader.click("input[name=add]")
        reader.type(typed)
        reader.press("Enter")
        reader.click(f"[aria-label={group}] a")
    rows = saved_rows(reader, ".figure")
    counts = [[int(row[name]) for row in rows] for name in rows[0] if name.endswith(": posts")]
    comets = (
        stranded.posts().filter(pl.col("text").str.contains("comet|telescope"))["slot"].dt.day()
    )
    assert counts[:2] == [[0, 0, 0, 6, 6], [0, 20, 0, 20, 20]]
    assert counts[2] == [(comets == day).sum() for day in range(1, 6)]
    with reader.page.expect_download() as download:
        reader.page.reload()
        reader.page.get_by_role("button", name="PNG").click()
    assert Path(download.value.path()).read_bytes().startswith(b"\x89PNG")
    reader.click(".compared a.button")
    assert len(reader.texts(".compared tbody tr")) == 2
    assert "room for 6" in reader.go("compare?items=" + ";".join(f"term:w{n}" for n in range(7)))


def test_a_split_has_the_numbers_of_the_split_timeline(visit, weekly):
    flood = chain_about(weekly, "flood")
    reader = visit(weekly, f"compare?items=story:{flood}&by=author&measure=share")
    rows = {row["Start of week (UTC)"]: row for row in saved_rows(reader, ".figure")}
    for row in weekly.timeline(level="story", by="author").filter(story=flood).to_dicts():
        line, name = rows[f"{row['slot']:%F}"], row["author"].replace("=", "'=")
        assert (int(line[f"{name}: posts"]), int(line[f"{name}: out of"])) == (
            row["posts"],
            row["total"],
        )
        assert float(line[f"{name}: share"]) == pytest.approx(row["share"], rel=1e-5)
    assert rows["2014-01-06"]["Late: posts"] == "" and len(reader.texts(".lanes .band.gap")) >= 1


def test_sentiment_a_list_field_and_a_stretch_without_data(visit, moody):
    reader, flood = visit(moody, by="desks"), chain_about(moody, "flood")
    gap, whole = (reader.box(f".volume {part}") for part in (".gap", ".strip"))
    assert gap["x"] - whole["x"] == pytest.approx(3 / 7 * whole["width"], abs=1)
    reader.go(f"story/{flood}")
    reader.click('[data-key="sentiment"]', across=5.5 / 7)
    assert reader.text(".reading .over b") == "7 Mar 2021"
    assert "negative" in reader.text(".reading .sentiment")
    reader.go(f"compare?items=story:{flood}&by=desks")
    posts = moody.posts().filter(story=flood).explode("desks", empty_as_null=True)
    sizes = dict(zip(reader.texts(".lanes .name"), reader.texts(".lanes .size b"), strict=True))
    assert sizes == {
        desk or "No desks": f"{n} posts" for desk, n in posts["desks"].value_counts().rows()
    }


def test_summaries_lead_to_their_posts(visit, run_file):
    run = topictide.open(run_file)
    flood = chain_about(run, "flood")
    run.summarize(chain=flood)
    course, briefing = run.summarize(chain=flood, focus="levee"), run.summarize(slot="2021-03-04")
    reader = visit(run, f"story/{flood}")
    assert "".join(reader.texts(".summary summary .text")) == "".join(course["text"])
    assert reader.text("section:has(> .summary) > .note") == "Focused on levee."
    reader.go("slot/2021-03-04")
    assert "".join(reader.texts(".summary summary .text")) == "".join(briefing["text"])
    sentence = reader.text(".summary summary .text")
    reader.click(".summary summary")
    (post,) = run.posts().filter(id=reader.text(".summary .post .id bdi")).to_dicts()
    assert sentence.lower().strip(". ") == post["text"]
    assert reader.text(".summary summary small") == f"{post['author']}, 4 Mar 2021"
    assert "Briefing" not in reader.go("slot/2021-03-05")


def test_edits_checks_and_leaders_are_those_of_the_tables(visit, run_file):
    run = topictide.open(run_file)
    flood, comet, strike, election = (
        chain_about(run, word) for word in ("flood", "comet", "strike", "election")
    )
    run.hide(comet)
    run.merge(election, strike)
    run.exclude(*run.posts(story=flood)["id"][:7])
    defined = run.define("Boats", query="boats OR cargo")
    sheet = run.sample(flood, size=120).drop("fits").join(run.posts()["id", "label"], on="id")
    (checked,) = run.validate(
        sheet.select("id", "text", fits=pl.col("label") == "flood")
    ).to_dicts()

    reader, stories = visit(run, "overview?open=none"), run.stories().filter(~pl.col("hidden"))
    sizes = dict(zip(reader.texts("a.label .id"), reader.texts(".lanes .size b"), strict=True))
    sizes = {id: size for id, size in sizes.items() if not id.startswith("S")}
    assert sizes == {f"#{id}": f"{posts} posts" for id, posts in stories["story", "posts"].rows()}
    assert reader.text(".board section h2").startswith("Defined stories")
    assert f"Validated: about {checked['posts_estimate']:.0f} posts" in reader.text("main")
    assert "hid this story" in reader.go(f"story/{comet}")
    assert "nucleus" not in reader.go("slot/2021-03-05")
    text = reader.go(f"story/{flood}")
    assert "Excluded 7 posts" in text and f"precision {checked['precision']:.2f}" in text
    leaders = run.leaders(flood)[:8]
    assert reader.texts(".leaders td:first-child") == leaders["author"].to_list()
    assert f"1 Mar 2021, {leaders['first_time'][0]:%H:%M} first" in reader.text(".leaders")
    reader.go(f"story/{defined}?term=cargo")
    assert all("boats" in post or "cargo" in post for post in reader.texts(".post .text"))
    assert f"{len(run.posts(search='cargo'))} of the " in reader.text(".terms")
    reader.go("search?q=cargo+OR+comet")
    assert reader.texts(".result .id") == [f"#{id}" for id in run.search("cargo OR comet")["story"]]
    assert run.methods().splitlines()[0] in reader.go("about")


def test_the_hierarchy(visit, planted):
    reader = visit(planted, "hierarchy/2021-03-09?top=all")
    topics = planted.hierarchy("2021-03-09", None).leaves["topic"].to_list()
    assert sorted(int(text.split()[1]) for text in reader.texts(".facts")) == topics
    assert sorted(int(row["Topic"]) for row in saved_rows(reader, ".dendrogram")) == topics
    drawing = ElementTree.fromstring(reader.saved(".dendrogram", "svg"))
    assert "".join(shape.get("d", "") for shape in drawing).count("V") == len(topics) - 1
    reader.click(".choices a", "several")
    assert reader.text("h1") == "5 Mar 2021 to 10 Mar 2021"


def test_a_thousand_topics(visit):
    posts = [invented.post(f"aa{n}x bb{n // 3}x " * 2, n / 4000, str(n)) for n in range(1500)]
    run = topictide.track(posts, slot="1d", topics=1100, iterations=5, workers=1)
    reader = visit(run, "hierarchy")
    assert len(reader.texts(".dendrogram li")) == 40
    reader.click(".choices a", "All")
    assert len(reader.texts(".dendrogram li")) == len(run.topics()) >= 1000


def test_about_a_hindsight_run(visit):
    posts = [*invented.posts(per_day=12), {"id": "x", "time": "never", "text": "flood"}]
    run = topictide.track(posts, slot="1d", preset="ddtm", topics=3, min_count=2, workers=1)
    reader = visit(run, "about")
    text = reader.text("main")
    assert reader.texts(".figures dd") == ["1 Mar 2021 to 10 Mar 2021", str(len(posts))]
    assert "unreadable time\n\t1" in text and "hindsight:" in text
    assert len(reader.texts(".curve .point")) == len(run.bic())
    chosen = f"Chosen: {run.bic().filter('chosen')['chains'].item()} chains"
    saved = " ".join(ElementTree.fromstring(reader.saved(".curve", "svg")).itertext())
    for words in (chosen, "BIC (lower is better)", "Number of chains"):
        assert words in text and words in saved
    assert len(reader.texts(".curve .grid span")) > 1


def test_the_page_says_what_it_left_out(visit, planted, monkeypatch):
    monkeypatch.setattr(writer, "Room", lambda: Room(rows=1, posts=1, leaves=1))
    monkeypatch.setattr(writer, "_MOST_WORDS", 2_000)
    reader = visit(planted, "slot/2021-03-09", title="Cut")
    assert "Stories in this page: 1 of 4." in reader.text("footer")
    assert "holds 1 of the 3 stories" in reader.text("main")
    assert "1 of 4\ttopictide export planted.tide stories" in reader.go("about")
    assert "left out" in reader.go(f"story/{chain_about(planted, 'comet')}")
    assert "one post in 3, drawn at random" in reader.go("search?q=comet")
    exact = planted.posts()["text"].str.contains("comet").sum()
    about, estimate, _ = reader.texts(".kicker")[0].split(" · ")[1].split()
    assert about == "about" and int(estimate) == pytest.approx(exact, rel=0.35)


def test_the_hour_that_the_clocks_repeat_is_two_slots(visit):
    times = ("2021-10-31T00:30:00Z", "2021-10-31T01:30:00Z")
    posts = [{"time": time, "text": "night owls"} for time in times]
    reader = visit(topictide.track(posts, slot="1h", timezone="Europe/Paris", workers=1), "slot")
    assert reader.text("h1") == "Hour from 31 Oct 2021, 02:00 +01:00 (partial)"
    reader.click("a.button", "Earlier")
    assert reader.text("h1") == "Hour from 31 Oct 2021, 02:00 +02:00"


def test_short_slots_have_both_ends_and_fit_a_phone(visit):
    posts = [{"time": f"2021-03-30T21:{minute}", "text": "night owls"} for minute in (31, 36, 41)]
    reader = visit(topictide.track(posts, slot="5m", workers=1), "slot/21:37", width=320)
    assert reader.text("h1") == "30 Mar 2021, 21:35–21:40"
    assert "is not a date" not in reader.go("slot/30 Mar 2021, 21:30–21:35")
    assert reader.text("h1") == "30 Mar 2021, 21:30–21:35"
    reader.go("compare?items=term:owls")
    assert reader.on("input[name=to]", "(box) => box.scrollWidth <= box.clientWidth")


def test_dates_as_people_write_them(visit, planted):
    reader = visit(planted, "about")
    spellings = "2021-03-04|2021/3/4|4 Mar 2021|march 4th, 2021|Thu 4 March|2021-03-04T23:59"
    for typed in f"{spellings}|2021-03-05T00:30:00+01:00|4 Mar 2021, 11:15 pm".split("|"):
        reader.go(f"slot/{typed.replace('/', '%2F')}")
        assert reader.text("h1") == "4 Mar 2021" and not reader.texts(".notice"), typed
    for typed in ("4.3.2021", "31 Feb 2021", "soon"):
        assert f"“{typed}” is not a date" in reader.go(f"slot/{typed}")


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core: make axe")
@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 390)])
def test_axe_finds_no_serious_violation(visit, stranded, scheme, width):
    reader = visit(stranded, "about", width)
    reader.page.emulate_media(color_scheme=scheme)
    reader.evaluate(AXE.read_text("utf-8") + ";0")
    compare = "compare?items=story:1;strand:12;term:flood"
    for view in (
        "overview",
        "slot/2021-03-04",
        "story/1",
        "story/2",
        "strand/13",
        compare,
        "compare?items=story:1&by=author",
        "hierarchy?q=flood",
        "search?q=flood",
        "about",
    ):
        reader.go(view)
        options = {"preload": False, "resultTypes": ["violations"]}
        found = reader.evaluate("async (options) => (await axe.run(options)).violations", options)
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], one["nodes"][0]["html"]) for one in serious] == [], view
    reader.page.emulate_media(color_scheme="light")
