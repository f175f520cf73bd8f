import itertools
import shutil
import sqlite3
from contextlib import closing

import pytest

import topictide
from tests import invented
from tests.compare import chain_about

_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if _CHROMIUM is None:
        pytest.skip("needs chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=_CHROMIUM)


@pytest.fixture
def requests():
    """What a page tried to fetch. None of it is sent, and a test must take out what it expects."""
    asked = []
    yield asked
    assert asked == []


@pytest.fixture
def visit(browser, requests, tmp_path):
    """Open a run's report. The test fails if the page logs an error or opens a dialog."""
    context = browser.new_context(viewport={"width": 1200, "height": 900})
    context.set_default_timeout(10_000)
    faults, numbers = [], itertools.count()

    def intercept(route):
        requests.append(route.request.url)
        route.fulfill(
            content_type="image/svg+xml", body='<svg xmlns="http://www.w3.org/2000/svg"/>'
        )

    context.route(lambda url: not url.startswith("file:"), intercept)

    def visit(run, fragment="", **options):
        path = run.report(tmp_path / f"{next(numbers)}.html", **options)
        page = context.new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(f"{path.as_uri()}#{fragment}")
        page.wait_for_selector(".view")
        return page

    yield visit
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def moody():
    """A run with sentiment, a list field, and no data on days 3 to 5."""
    days = (0, 1, 2, 6, 7)
    posts = invented.posts({"flood": days, "comet": days}, per_day=30)
    for number, post in enumerate(posts):
        post["text"] += " terrible awful" if post["label"] == "flood" else " wonderful great"
        post["desks"] = [["city", "world"], ["city"], []][number % 3]
    kept = ["label", "desks"]
    return topictide.track(posts, slot="1d", sentiment=True, keep_field=kept, workers=1)


@pytest.fixture
def merged(run_file, planted):
    """The planted run, as if the comet's chain had joined the election's on day 6."""
    comet, election = (chain_about(planted, word) for word in ("comet", "election"))
    slot = planted.slots()["slot"].dt.epoch()[6]
    with closing(sqlite3.connect(run_file)) as connection, connection:
        connection.execute("INSERT INTO merges VALUES (?, ?, ?)", (slot, comet, election))
    return topictide.open(run_file)
