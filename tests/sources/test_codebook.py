"""A codebook, as people save one."""

import openpyxl
import polars as pl
import pytest

from topictide import TopictideError
from topictide.settings import Settings
from topictide.sources.codebook import read_codebook

EXPECTED = [("Café life", ["coffee", "tea"]), ("Weather", ["rain", "storm"])]


def read(given):
    codebook = Settings().updated({"codebook": read_codebook(given)}).codebook
    return [(name, ",".join(cells).replace(",", " ").split()) for name, cells in codebook]


@pytest.mark.parametrize(
    "text",
    [
        'name,words\nCafé life,"coffee, tea"\nWeather,"rain, storm"\n',
        "name,words\nCafé life,coffee,tea\nWeather,rain,storm",
        "\ufeffNAME;Keywords\r\nCafé life;coffee, tea\r\n\r\n;\r\nWeather;rain, storm\r\n",
        "Café life\tcoffee tea\nWeather\train storm\n",
        "Our codebook, second draft\n\nSubject,Words\nCafé life,coffee tea\nWeather,rain storm\n",
        "Codes\nCafé life: coffee, tea\nWeather: rain, storm\n",
        "sep=;\nwords;label\ncoffee, tea;Café life\nrain, storm;Weather\n",
        "code,name,notes,words\n1,Café life,ask first,coffee tea\n2,Weather,,rain storm\n",
        "topic,word\nCafé life,coffee\nWeather,rain\ncafé  life,tea\nWeather,storm\n",
        "topic,word 1,word 2\nCafé life,coffee,tea\nWeather,rain\n,storm\n",
        '"name", "words"\n"Café life", "coffee, tea"\n"Weather", "rain, storm"\n',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_any_ordinary_file_gives_the_same_codes(tmp_path, text, encoding):
    (path := tmp_path / "codes.csv").write_bytes(text.encode(encoding))
    assert read(path) == EXPECTED


def test_a_workbook_a_frame_and_dicts_do_too(tmp_path):
    book, rows = openpyxl.Workbook(), [{"name": name, "words": words} for name, words in EXPECTED]
    for row in (
        ["Codebook"],
        [],
        [None, "Name", "Words"],
        *([None, n, " ".join(w)] for n, w in EXPECTED),
    ):
        book.active.append(row)
    book.save(tmp_path / "codes.xlsx")
    for given in tmp_path / "codes.xlsx", pl.DataFrame(rows), rows, dict(EXPECTED):
        assert read(given) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "has no subject"),
        (b"name,words\n", "has no subject"),
        (b"a,b\n" * 20_001, "over 20,000 rows"),
        (b"".join(b"n%d,w\n" % n for n in range(201)), "at most 200 names"),
        (None, "no such file"),
    ],
    ids=range(5),
)
def test_a_bad_one_is_refused_with_the_cause(tmp_path, content, message):
    if content is not None:
        (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(TopictideError, match=message):
        read(tmp_path / "a.csv")
