"""Time the app's views on a run, against the same views on a run of its first 2,000 posts."""

import argparse
import re
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

import topictide
from tests.web.servers import Server

_SMALL, _ROUNDS = 2_000, 3


def _views(path: Path) -> dict[str, list[tuple[str, dict[str, Any]]]]:
    """Return what each view asks for, of the largest story and the busiest slot."""
    with topictide.open(path) as run:
        story = run.stories().sort("posts", descending=True).row(0, named=True)
        slots, subject = run.slots(), run.subjects()["subject"][0]
    id, word = story["story"], story["keywords"][1]
    peak, busiest = slots["slot"].index_of(story["peak_slot"]), slots["posts"].arg_max()
    return {
        "overview": [("core", {}), ("leading", {})],
        "front page": [("front", {"place": busiest})],
        "story": [
            ("story", {"id": id}),
            ("reading", {"story": id, "place": peak}),
            ("count", {"story": id, "term": word}),
        ],
        "a story's posts": [("posts", {"story": id, "page": 2})],
        "all posts": [("posts", {"page": 2})],
        "search": [("search", {"term": word})],
        "subjects": [("subjects", {})],
        "subject": [("subject", {"id": subject})],
        "hierarchy": [("tree", {"places": [busiest]})],
    }


def measure(path: Path) -> tuple[dict[str, float], float]:
    """Return each view's median seconds, and the peak MB. A new server has no answer in store."""
    views, times, peak = _views(path), defaultdict(list), 0.0
    for _ in range(_ROUNDS):
        with closing(Server(path)) as server:
            server.ask("search", term="warming")
            for view, requests in views.items():
                start = time.perf_counter()
                for name, given in requests:
                    server.ask(name, **given)
                times[view].append(time.perf_counter() - start)
            status = Path(f"/proc/{server.process.pid}/status").read_text()
            peak = max(peak, int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024)
    return {view: statistics.median(own) for view, own in times.items()}, peak


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    large = parser.parse_args().run
    with tempfile.TemporaryDirectory() as folder, topictide.open(large) as run:
        posts = run.posts(limit=_SMALL).select("id", "time", "text")
        topictide.track(posts, small := Path(folder, "small.tide")).close()
        (few, _), (many, memory) = measure(small), measure(large)
    for view, seconds in many.items():
        print(f"{view}: {1000 * seconds:.0f} ms, {seconds / few[view]:.1f} times")
    print(f"peak memory: {memory:.0f} MB")
