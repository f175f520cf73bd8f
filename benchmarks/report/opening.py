"""python -m benchmarks.report.opening PAGE...

How long a report takes to open in Chromium, and then to open its first story: the best of three.
CPU seconds are those of the page's process, and hold on a busy machine too.
"""

import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

_TRIES = 3
_AWAIT = """async (selector) => {
    while (!document.querySelector(selector)) await new Promise((done) => setTimeout(done, 20));
    document.body.offsetHeight;
}"""


def _costs(browser: Browser, path: Path) -> list[float]:
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        session = context.new_cdp_session(page)
        session.send("Performance.enable")

        def cpu() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(one["value"] for one in metrics if one["name"] == "ProcessTime")

        def timed(action: Callable[[], object], drawn: str) -> list[float]:
            spent, began = cpu(), time.perf_counter()
            action()
            page.evaluate(_AWAIT, drawn)
            return [time.perf_counter() - began, cpu() - spent]

        return [
            *timed(lambda: page.goto(path.resolve().as_uri()), ".view"),
            *timed(lambda: page.evaluate("document.querySelector('a.label').click()"), ".reading"),
        ]


def main(paths: list[Path]) -> None:
    print("| Page | MB | Opens in s | CPU s | First story in s | CPU s |\n" + "|---" * 6 + "|")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        for path in paths:
            tries = [_costs(browser, path) for _ in range(_TRIES)]
            figures = [path.stat().st_size / 1e6, *map(min, zip(*tries, strict=True))]
            print("|", " | ".join([path.stem, *(f"{value:.1f}" for value in figures)]), "|")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
