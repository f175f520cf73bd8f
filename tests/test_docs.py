import dataclasses
import re
from importlib import import_module
from pathlib import Path

import pytest

from topictide.cli import COMMANDS
from topictide.records import TABLES
from topictide.settings import Settings, flag

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
REFERENCE = (ROOT / "docs/reference.md").read_text("utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_every_command_and_option(name):
    command = import_module(f"topictide.cli.{name}").command
    flags = {flag for param in command.params for flag in param.opts if flag.startswith("--")}
    assert f"`topictide {name} " in REFERENCE
    assert flags <= set(re.findall(r"--[a-z-]+", REFERENCE))


def test_the_reference_has_the_defaults():
    for name, default in dataclasses.asdict(Settings()).items():
        if not isinstance(default, bool | tuple):
            assert f"| `{flag(name)}` | `{default}` |" in REFERENCE


@pytest.mark.parametrize("table", TABLES)
def test_the_reference_has_exactly_the_columns(planted, table):
    section = REFERENCE.partition(f"\n### {table}\n")[2].partition("\n#")[0]
    first_cells = " ".join(re.findall(r"(?m)^\|([^|]+)\|", section))
    columns = set(getattr(planted, table)().columns) - ({"label"} if table == "posts" else set())
    assert set(re.findall(r"`(\w+)`", first_cells)) == columns


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them: lower case, no punctuation, and a number on a repeated heading."""
    found = []
    for heading in re.findall(r"(?m)^#+ (.+)", prose(page)):
        found.append(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-"))
    repeats = [found[:place].count(slug) for place, slug in enumerate(found)]
    return {f"{slug}-{n}" if n else slug for slug, n in zip(found, repeats, strict=True)}


def links(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def broken_links(page):
    return [
        (path.name, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_anchor_resolves(page):
    assert broken_links(page) == []


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# It's `--on`\n# Twice\n# Twice\n```\n# Code\n```\n"
        "[1](#its---on) [2](a.md#twice-1) [3](#code) [4](b.md) [5](https://example.org/#x)"
    )
    assert broken_links(page) == [("a.md", "code"), ("b.md", "")]


def test_the_readme_lists_every_page_and_every_image_is_used():
    assert {path for path, _ in links(PAGES[0])} >= {page.resolve() for page in PAGES[1:]}
    linked = {path for page in PAGES for path, _ in links(page)}
    assert linked >= {image.resolve() for image in ROOT.glob("docs/images/*")}
