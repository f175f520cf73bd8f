import dataclasses
import os
import shutil
from pathlib import Path

import pytest

import topictide
from tests import invented, stranded
from topictide.cli import main

# How the names of slow tests begin, besides those that carry the mark themselves.
_SLOW = tuple(f"tests/{line}" for line in Path(__file__).with_name("slow.txt").read_text().split())


def pytest_configure():
    """Programs that tests start in other folders must import the same copy of the package."""
    if folders := os.environ.get("PYTHONPATH"):
        absolute = (str(Path(folder).resolve()) for folder in folders.split(os.pathsep))
        os.environ["PYTHONPATH"] = os.pathsep.join(absolute)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(_SLOW):
            item.add_marker(pytest.mark.slow)


@dataclasses.dataclass
class Outcome:
    status: int
    out: str
    err: str

    def error(self, status=1):
        """The one line with which the command failed."""
        assert (self.status, self.out) == (status, ""), self.err
        (line,) = self.err.splitlines()
        assert line.startswith("Error: ")
        return line


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Give a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def cli(*args):
        with pytest.raises(SystemExit) as ended:
            main([str(arg) for arg in args])
        return Outcome(ended.value.code, *capsys.readouterr())

    return cli


@pytest.fixture(scope="session")
def posts_file(tmp_path_factory):
    return invented.write(tmp_path_factory.mktemp("invented") / "posts.jsonl", invented.posts())


@pytest.fixture(scope="session")
def planted(posts_file):
    """The run of the invented posts. Read it only."""
    path = posts_file.with_name("planted.tide")
    with topictide.track(posts_file, path, slot="1d", keep_field="label", workers=1) as run:
        yield run


@pytest.fixture(scope="session")
def strands_file(tmp_path_factory):
    """The run of `stranded.PLAN`. Read it only."""
    path = tmp_path_factory.mktemp("stranded") / "strands.tide"
    with stranded.as_planned():
        topictide.track(stranded.posts(), path, slot="1d", workers=1).close()
    return path


@pytest.fixture
def run_file(planted, posts_file, tmp_path):
    """A copy of that run, as news.tide."""
    return shutil.copy(posts_file.with_name("planted.tide"), tmp_path / "news.tide")
