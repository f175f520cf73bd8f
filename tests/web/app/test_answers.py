"""What the app is told equals what the commands export, also after edits."""

import io
from datetime import UTC, datetime

import msgspec
import openpyxl
import polars as pl
import pytest

import topictide
from tests import invented
from tests.compare import assert_one_count, chain_about
from topictide.web.app.desk import Desk
from topictide.web.app.folder import Folder


class App:
    def __init__(self, path):
        self.desk, self.name, self.run = Desk(Folder(path)), path.name, topictide.open(path)

    def ask(self, name, /, **given):
        return msgspec.json.decode(self.desk.answer(self.name, name, given))

    def do(self, name, /, **given):
        return self.desk.act(self.name, name, given)

    def posts(self, **which):
        first = self.ask("posts", **which)
        pages = range(1, -(-first["total"] // first["step"]) + 1)
        return [post for page in pages for post in self.ask("posts", page=page, **which)["posts"]]

    def ids(self, **which):
        return [post["id"] for post in self.posts(**which)]

    def sizes(self):
        return {row["story"]: row["posts"] for row in self.ask("listing")["stories"]}


@pytest.fixture
def app(tmp_path):
    posts = [
        post | {"desk": ["City", "World", None][at % 3], "author": "abcde"[at % 5]}
        for at, post in enumerate(invented.posts())
    ]
    path = tmp_path / "a.tide"
    topictide.track(posts, path, slot="2d", keep_field=["desk", "label"], workers=1).close()
    return App(path)


def edits_of(app):
    flood, comet, strike, election = (
        chain_about(app.run, word) for word in ("flood", "comet", "strike", "election")
    )
    keys = [post["post"] for post in app.posts(story=flood)]
    yield {"action": "move", "posts": keys[:4], "story": comet}
    yield {"action": "exclude", "posts": keys[4:9]}
    yield {"action": "define", "label": "Boats", "query": "boats OR cargo"}
    yield {"action": "define", "label": "Like", "posts": keys[10:13]}
    yield {"action": "merge", "stories": [election, strike]}
    yield {"action": "split", "strands": [app.run.posts(story=strike)["strand"].max()]}
    yield {"action": "rename", "story": flood, "label": "=Floods"}
    yield {"action": "hide", "stories": [comet]}


def test_each_edit_does_what_was_foreseen_and_can_be_undone(app):
    at_first = app.sizes()
    for edit in edits_of(app):
        foreseen, made = app.ask("forecast", **edit), app.do("edit", **edit)["made"]
        sizes, stories = app.sizes(), app.run.stories().filter(~pl.col("hidden"))
        assert sizes == dict(stories["story", "posts"].rows()), edit
        for change in foreseen["changes"]:
            if change["tag"].startswith("#"):
                assert sizes.get(int(change["tag"][1:]), 0) == change["after"], edit
        assert foreseen["made"] == sizes.get(made), edit
    for id in app.sizes():
        assert app.ids(story=id) == app.run.posts(story=id)["id"].to_list()
    assert_one_count(app.run)
    for edit in app.ask("edits"):
        app.do("edit", action="undo", edit=edit["edit"])
    assert app.sizes() == at_first and app.ask("edits") == []


def test_every_post_is_on_one_page_in_every_order(app):
    every = app.run.posts()["id"].to_list()
    assert app.ids() == every == app.ids(order="latest")[::-1]
    draws = [app.ids(order="random", seed=seed) for seed in (1, 2)]
    assert draws[0] != draws[1] and sorted(draws[0]) == sorted(draws[1]) == sorted(every)


def test_filters_give_the_posts_of_the_table(app, tmp_path):
    since, until = datetime(2021, 3, 2, tzinfo=UTC), datetime(2021, 3, 5, tzinfo=UTC)
    flood = chain_about(app.run, "flood")
    during = app.run.posts().filter(pl.col("time").is_between(since, until, "left"))
    period = {"since": "2021-03-02", "until": "2021-03-05"}
    which = period | {"story": flood, "term": "levee", "where": {"desk": "City"}}
    wanted = during.filter(pl.col("text").str.contains("levee"), story=flood, desk="City")["id"]
    assert app.ids(**which) == wanted.to_list() and len(wanted)
    assert all(post["marks"] == ["levee"] for post in app.posts(**which))
    file = app.desk.download(app.name, tmp_path, which | {"table": "posts", "format": "csv"})
    assert pl.read_csv(file)["id"].to_list() == wanted.to_list()

    subject = app.run.subjects()["subject"][0]
    assert app.ids(story=subject, **period) == during.filter(subject=subject)["id"].to_list()
    sizes = dict(during.drop_nulls("story").group_by("story").len().rows())
    assert app.ask("listing", **period)["total"] == len(sizes)
    led = app.ask("leaders", field="author", story=flood, **period)
    counts = during.filter(story=flood).group_by("author").len()
    assert {row["value"]: row["posts"] for row in led} == dict(counts.rows())


def test_leaders_and_tests_are_those_of_the_tables(app):
    flood = chain_about(app.run, "flood")
    led = app.ask("leaders", field="desk", story=flood)
    table = app.run.leaders(flood, by="desk")
    assert [(row["value"], row["posts"]) for row in led] == table["desk", "posts"].rows()
    assert app.ask("tests", by="desk")["rows"] == app.run.trends(by="desk").to_dicts()


def test_codes_are_blind_and_give_what_a_sheet_gives(app, tmp_path):
    flood, copy = chain_about(app.run, "flood"), tmp_path / "copy.tide"
    copy.write_bytes((tmp_path / app.name).read_bytes())
    number = app.do("draw", story=flood, size=60)
    posts = app.ask("sample", number=number, coder="A")["posts"]
    assert {name for post in posts for name in post} == {"place", "text"}
    first = ["flood" in post["text"] for post in posts]
    second = [fits != (at % 10 == 0) for at, fits in enumerate(first)]
    for coder, codes in ("A", first), ("B", second):
        assert not any("fits" in p for p in app.ask("sample", number=number, coder=coder)["posts"])
        for post, fits in zip(posts, codes, strict=True):
            app.do("judge", number=number, coder=coder, place=post["place"], fits=fits)
    assert [p["fits"] for p in app.ask("sample", number=number, coder=" b")["posts"]] == second

    other = topictide.open(copy)
    sheet = other.sample(flood, size=60).drop("fits")
    (wanted,) = other.validate(
        sheet.with_columns(fits_a=pl.Series(first), fits_b=pl.Series(second))
    ).to_dicts()
    results = app.ask("results", number=number)
    assert results["figures"] == wanted and len(results["disputed"]) == 6
    assert app.ask("core")["checks"][0]["story"] == flood


def test_a_table_is_the_commands_own_and_stays_text_in_excel(app, cli, tmp_path):
    app.do("edit", action="rename", story=chain_about(app.run, "flood"), label="=1+1")
    assert cli("export", tmp_path / app.name, "stories", "-o", tmp_path / "own.csv").status == 0
    table, book = (
        app.desk.download(app.name, tmp_path, {"table": "stories", "format": ending})
        for ending in ("csv", "xlsx")
    )
    assert table.read_bytes() == (tmp_path / "own.csv").read_bytes()
    head, *rows = openpyxl.load_workbook(io.BytesIO(book.read_bytes())).active.rows
    assert [cell.value for cell in head] == app.run.stories().columns
    assert [row[0].value for row in rows] == app.run.stories()["story"].to_list()
    assert [cell.data_type for row in rows for cell in row if cell.value == "=1+1"] == ["s"]
