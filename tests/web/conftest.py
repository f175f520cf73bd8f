import functools
import random
import shutil
import sqlite3
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta

import pytest

import topictide
from tests import invented
from tests.compare import chain_about
from tests.web import readers
from tests.web.servers import Server

_CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.fixture(scope="session")
def faults():
    """What pages logged, threw or tried to fetch. A test must take out what it expects."""
    return []


@pytest.fixture(scope="module")
def _chromium(faults):
    playwright = pytest.importorskip("playwright.sync_api")
    if _CHROMIUM is None:
        pytest.skip("needs chromium on PATH")

    def intercept(route):
        faults.append(route.request.url)
        picture = '<svg xmlns="http://www.w3.org/2000/svg"/>'
        route.fulfill(content_type="image/svg+xml", body=picture)

    @functools.cache
    def reader(phone):
        context = browser.new_context(has_touch=phone, is_mobile=phone)
        context.route(lambda url: url.startswith("http") and not Server.has(url), intercept)
        context.set_default_timeout(1000 * readers.PATIENCE)
        page = context.new_page()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        return readers.Chromium(page)

    with playwright.sync_playwright() as driver:
        # Without a graphics card, imitating one costs more than all the rest.
        flags = ["--disable-gpu", "--disable-software-rasterizer"]
        browser = driver.chromium.launch(executable_path=_CHROMIUM, args=flags)
        yield reader


@pytest.fixture(scope="module")
def _firefox(faults, tmp_path_factory):
    if _FIREFOX is None:
        pytest.skip("needs firefox-esr on PATH")
    with readers.firefox(_FIREFOX, tmp_path_factory.mktemp("firefox"), faults) as reader:
        yield lambda phone: reader


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """A run's report, written once."""

    @functools.cache
    def page_of(run, **options):
        return run.report(tmp_path_factory.mktemp("page") / "page.html", **options)

    return page_of


@pytest.fixture
def browser():
    return "chromium"


@pytest.fixture
def visit(browser, request, page_of, faults):
    """Open a run's report. The test fails if the page logs an error, or fetches anything."""
    reader = request.getfixturevalue(f"_{browser}")

    def visit(run, fragment="", width=1280, **options):
        return reader(width < 500).open(page_of(run, **options), fragment, width)

    yield visit
    found, faults[:] = list(faults), []
    assert found == []


@pytest.fixture
def serve():
    """Start the app on a run or a folder."""
    with ExitStack() as stack:
        yield lambda path: stack.enter_context(closing(Server(path)))


@pytest.fixture
def use(browser, request, faults):
    """Open a server's page. The test fails if that logs anything but a refused request."""
    readers_of = request.getfixturevalue(f"_{browser}")
    opened = []

    def use(server, fragment="", width=1280):
        opened.append(readers_of(width < 500).open(server.address, fragment, width))
        return opened[-1]

    yield use
    for reader in opened:
        reader.leave()
    found, faults[:] = list(faults), []
    assert [fault for fault in found if "Failed to load resource" not in str(fault)] == []


@pytest.fixture(scope="session")
def weekly(tmp_path_factory):
    """The weeks of 4 Nov 2013 to 31 Mar 2014, from three outlets.

    The flood lasts throughout. It peaks on 2 Dec, and in 2014 on 3 Feb; "sandbags" are in 12 of
    its 40 posts then, and in its only post of 11 Nov. A small story is born in every week, and
    four on 3 Mar. The outlet Late begins in February.
    """
    chance, posts = random.Random(0), []
    flood = invented.WORDS["flood"].replace("sandbags ", "").split()

    def add(week, words):
        time = datetime(2013, 11, 4, tzinfo=UTC) + timedelta(weeks=week + chance.random())
        author = chance.choice(["Post", "=Times", "Late"][: 2 if week < 13 else 3])
        posts.append({"id": f"p{len(posts)}", "time": time, "text": words, "author": author})

    for week in range(22):
        for n in range({1: 1, 4: 60, 13: 40}.get(week, 6)):
            sandbags = ["sandbags"] * (week == 1 or (week == 13 and n < 12))
            add(week, " ".join(["flood", "river", *chance.sample(flood[2:], 5), *sandbags]))
        for story in range(4 if week == 17 else 1):
            words = ["".join(chance.choices("bdfgklmnprtvz", k=4)) + "ora" for _ in range(11)]
            for _ in range(5 + story):
                add(week, " ".join(words[:3] + chance.sample(words[3:], 6)))
    path = tmp_path_factory.mktemp("weekly") / "weekly.tide"
    run = topictide.track(posts, path, slot="1w", iterations=20, workers=1)
    run.rename(chain_about(run, "flood"), "Floods")
    return run


@pytest.fixture(scope="session")
def stranded(strands_file):
    return topictide.open(strands_file)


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
