import shutil

import pytest

import topictide


@pytest.fixture
def path(strands_file, tmp_path):
    """A copy of the run of `stranded.PLAN`."""
    return shutil.copy(strands_file, tmp_path / "news.tide")


@pytest.fixture
def run(path):
    with topictide.open(path) as opened:
        yield opened
