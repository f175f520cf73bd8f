"""python -m benchmarks.reading.formats: each reader's time on ten times the input."""

import json
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from topictide.sources import InputOptions, read_posts

CASES = Path(__file__).parents[2] / "tests/sources/cases/files"
_COPIES = 500


def _between(start: str, end: str) -> Callable[[str, int], str]:
    def repeated(text: str, copies: int) -> str:
        first, last = text.index(start), text.rindex(end) + len(end)
        return text[:first] + text[first:last] * copies + text[last:]

    return repeated


def _listed(*keys: str) -> Callable[[str, int], str]:
    def repeated(text: str, copies: int) -> str:
        items = whole = json.loads(text)
        for key in keys:
            items = items[key]
        items *= copies
        return json.dumps(whole)

    return repeated


def _answers(text: str, copies: int) -> str:
    header, rows = text.split("\n", 1)
    numbered = (re.sub(r"(?<=[a-z]{3} )([a-z]{3})", rf"\1 {at} ", rows) for at in range(copies))
    return "\n".join([header, *numbered])


GROWN: dict[str, Callable[[str, int], str]] = {
    "list.mbox": lambda text, copies: text * copies,
    "Posts.xml": _between("<row", "/>"),
    "europresse.html": _between("<article>", "</article>"),
    "ProQuestDocuments-2024-06-01.txt": lambda text, copies: text * copies,
    "openalex.json": _listed("results"),
    "zotero-items.json": _listed(),
    "discourse-topic.json": _listed("post_stream", "posts"),
    "survey-two-questions.csv": _answers,
}


def _seconds(path: Path) -> float:
    began = time.process_time()
    for _ in read_posts(path, InputOptions()):
        pass
    return time.process_time() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, grown in GROWN.items():
            path, seconds = Path(folder, name), []
            for copies in _COPIES, 10 * _COPIES:
                path.write_text(grown((CASES / name).read_text("utf-8"), copies), "utf-8")
                seconds.append(median(_seconds(path) for _ in range(5)))
            few, many = seconds
            print(f"{name}: {few:.2f} s to {many:.2f} s, {many / few:.1f} times")


if __name__ == "__main__":
    main()
