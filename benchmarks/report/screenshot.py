"""python -m benchmarks.report.screenshot docs/images

Draws the report and the app, on an invented town's posts.
"""

import math
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from playwright.sync_api import sync_playwright

import topictide
from tests.web.servers import Server

# Each story's sentence, the words that follow it, and its waves as (first day, days, height).
STORIES = [
    (
        "River flood tops the levee as the valley is evacuated",
        "sandbags rescue boats rain dam mud shelter",
        [(8, 12, 160), (43, 9, 70)],
    ),
    (
        "Mayor and challenger clash in election debate",
        "ballot voters poll campaign turnout council",
        [(0, 22, 30), (20, 24, 45), (46, 12, 130)],
    ),
    (
        "Dockers strike shuts the harbour",
        "union wages picket cargo overtime contract",
        [(17, 18, 90), (54, 10, 50)],
    ),
    (
        "Rovers win the cup tie on penalties",
        "keeper goal striker stadium fans referee",
        [(4, 3, 60), (18, 3, 80), (39, 4, 110), (53, 4, 170)],
    ),
    (
        "Comet draws crowds to the observatory",
        "telescope orbit astronomers tail sky stars",
        [(33, 11, 100)],
    ),
    (
        "Measles outbreak closes two schools",
        "vaccine clinic pupils doctors parents nurses",
        [(44, 20, 50)],
    ),
    (
        "Tram line opens a year behind schedule",
        "passengers tickets depot fares route commuters",
        [(2, 8, 55), (36, 4, 25)],
    ),
]
DAYS, NO_DATA = 60, range(27, 30)


def posts() -> Iterator[dict[str, object]]:
    chance = random.Random(0)
    for sentence, words, waves in STORIES:
        for first, length, height in waves:
            for day in set(range(first, min(first + length, DAYS))).difference(NO_DATA):
                age = 5 * (day - first + 0.5) / length
                for _ in range(round(height * age * math.exp(1 - age) * chance.uniform(0.8, 1.2))):
                    tags = " ".join(f"#{word}" for word in chance.sample(words.split(), 3))
                    time = datetime(2021, 3, 1) + timedelta(days=day + chance.random())
                    yield {"time": time, "text": f"{sentence} {tags}"}


def main(out: Path, folder: Path) -> None:
    run = topictide.track(posts(), folder / "town.tide", slot="1d")
    names = ("Valley floods", "Mayoral election", "Dock strike", "Rovers' cup run", "The comet")
    names += ("Measles", "The new tram")
    for name, (sentence, *_) in zip(names, STORIES, strict=True):
        run.rename(run.chains().filter(headline=sentence)["chain"][0], name)
    with closing(Server(folder / "town.tide")) as server, sync_playwright() as driver:
        path = run.report(folder / "town.html", title="Spring in an invented town")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1200, "height": 915})
        page.goto(path.as_uri())
        page.wait_for_selector(".view")
        page.screenshot(path=out / "report-overview.png")
        flood = run.stories().filter(label=names[0])["story"].item()
        page.set_viewport_size({"width": 1200, "height": 800})
        page.goto(f"{server.address}#story/{flood}")
        page.wait_for_selector(".reading")
        page.screenshot(path=out / "app-story.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
