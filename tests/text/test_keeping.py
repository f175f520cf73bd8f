import polars as pl
import pytest

from topictide.text import keeping

TABLE = pl.DataFrame({"word": ["river"]})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(keeping, "_FOLDER", tmp_path / "kept")
    return tmp_path / "kept"


def test_a_table_is_built_once_for_its_modules(folder):
    keeping.kept("words", ["polars"], lambda: TABLE)
    assert keeping.kept("words", ["polars"], TABLE.clear).equals(TABLE)
    assert keeping.kept("words", ["numpy"], TABLE.clear).is_empty()
    assert len([*folder.iterdir()]) == 1


def test_a_damaged_file_is_built_again(folder):
    keeping.kept("words", [], TABLE.clear)
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:-20])
    assert keeping.kept("words", [], lambda: TABLE).equals(TABLE)


def test_a_folder_that_cannot_be_written_costs_only_time(folder):
    folder.touch()
    assert keeping.kept("words", [], lambda: TABLE).equals(TABLE)
