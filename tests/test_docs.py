import dataclasses
import re
from importlib import import_module
from importlib.resources import files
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


def test_the_file_format_has_every_stored_table():
    schema = files("topictide.store").joinpath("schema.sql").read_text("utf-8")
    page = (ROOT / "docs/file-format.md").read_text("utf-8")
    assert set(re.findall(r"CREATE TABLE (\w+)", schema)) <= set(re.findall(r"`(\w+)`", page))


def test_links_lead_somewhere():
    broken = [
        (page.name, target)
        for page in PAGES
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []
