import polars as pl
import pytest

from topictide.text import disk_cache

TABLE = pl.DataFrame({"word": ["river"]})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "_FOLDER", tmp_path / "cached")
    return tmp_path / "cached"


def test_a_table_is_built_once_for_its_modules(folder):
    disk_cache.cached("words", ["polars"], lambda: TABLE)
    assert disk_cache.cached("words", ["polars"], TABLE.clear).equals(TABLE)
    assert disk_cache.cached("words", ["numpy"], TABLE.clear).is_empty()
    assert len([*folder.iterdir()]) == 1


def test_a_damaged_file_is_built_again(folder):
    disk_cache.cached("words", [], TABLE.clear)
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:-20])
    assert disk_cache.cached("words", [], lambda: TABLE).equals(TABLE)


def test_a_folder_that_cannot_be_written_costs_only_time(folder):
    folder.touch()
    assert disk_cache.cached("words", [], lambda: TABLE).equals(TABLE)
