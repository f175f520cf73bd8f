import csv
import json
from pathlib import Path

import openpyxl
import polars as pl
import pytest

import topictide
from tests import invented
from tests.compare import chain_about
from tests.stranded import DOCKS, FLOOD, STRIKE, VALLEY

FIGURES = ["precision", "recall", "posts_estimate"]


def is_strike(id):
    return id.split()[1] == str(STRIKE)


def rows_of(sheet):
    with Path(sheet).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save(sheet, rows, encoding="utf-8", delimiter=","):
    with Path(sheet).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def test_a_census_gives_the_truth(cli, path, run):
    """Of the strike's 22 posts, the docks have 12 and nothing else."""
    sheet = run.sample(DOCKS)
    assert (sheet.columns, len(sheet), sheet["fits"].count()) == (["id", "text", "fits"], 127, 0)
    row = run.validate(sheet.with_columns(fits=pl.Series(map(is_strike, sheet["id"]))))
    for end in ("", "_low", "_high"):
        assert row.select(name + end for name in FIGURES).rows() == [(1, round(12 / 22, 4), 22)]
    for page in cli("show", path, "--story", DOCKS).out, run.methods():
        assert "recall 0.55 (0.55 to 0.55)" in " ".join(page.split())
    run.exclude(run.posts(story=DOCKS)["id"][0])
    assert "has changed since the draw, from 12 posts to 11" in run.methods()


def test_a_sheet_is_shuffled_and_favours_near_misses(run):
    drawn = run.sample(DOCKS, size=30)["id"].to_list()
    inside = [place for place, id in enumerate(drawn) if id.startswith(f"{DOCKS} ")]
    assert len(inside) == 12 and inside[-1] - inside[0] > 15
    assert sum(map(is_strike, drawn)) - 12 >= 4  # of 18, where chance gives under 2


@pytest.mark.parametrize(
    ("yes", "no", "encoding", "delimiter"),
    [
        ("Yes ", "NO", "utf-8-sig", ","),
        ("1", "0", "cp1252", ";"),
        ("1,0", "0,0", "utf-16", "\t"),
        ("x", "", "utf-8", ","),
        ("TRUE", "FALSE", "utf-8", ","),
    ],
)
def test_codes_as_spreadsheets_save_them(cli, path, yes, no, encoding, delimiter):
    assert cli("sample", path, "--story", DOCKS, "-o", "sheet.csv").status == 0
    head, *rows = rows_of("sheet.csv")
    coded = [(id, text, yes if is_strike(id) else no) for id, text, _ in sorted(rows)]
    save("sheet.csv", [head, *coded], encoding, delimiter)
    row = json.loads(cli("validate", path, "sheet.csv", "--json").out)
    assert (row["posts_estimate"], row["coded"]) == (22, 127)


def test_a_workbook_keeps_text_and_survives_rounded_ids(cli):
    posts = [
        post | {"id": str(5 * 10**17 + place), "text": f"={post['text']}"}
        for place, post in enumerate(invented.posts({"flood": [0, 1], "comet": [0, 1]}, 10))
    ]
    floods = {post["id"] for post in posts if post["label"] == "flood"}
    topictide.track(posts, "long.tide", slot="1d", workers=1).define("Flood", "flood")
    assert cli("sample", "long.tide", "--story", "Flood", "-o", "sheet.xlsx").status == 0
    book = openpyxl.load_workbook("sheet.xlsx")
    for id, text, fits in book.active.iter_rows(min_row=2):
        assert (id.data_type, text.data_type) == ("s", "s")
        fits.value, id.value = int(id.value in floods), float(id.value)
    book.save("sheet.xlsx")
    row = json.loads(cli("validate", "long.tide", "sheet.xlsx", "--json").out)
    assert (row["precision"], row["posts_estimate"]) == (1, 20)


def test_two_coders_have_an_agreement(run):
    sheet = run.sample(VALLEY, size=40)
    one, other = [1] * 20 + [0] * 20, [1] * 15 + [0] * 20 + [1] * 5
    row = run.validate(sheet.with_columns(fits=pl.Series(one), fits2=pl.Series(other)))
    assert row["coders", "agreement", "kappa"].rows() == [(2, 0.75, 0.5)]


def test_too_few_codes_give_no_recall(run):
    sheet = run.sample(DOCKS)
    fits = pl.when(pl.col("id").str.starts_with(f"{DOCKS} ")).then(pl.lit("yes"))
    (row,) = run.validate(sheet.with_columns(fits=fits)).to_dicts()
    assert [row[name] for name in FIGURES] == [1, None, None]
    assert "too little was coded to bound the recall" in row["note"]


def test_a_bad_sheet_names_its_cause_and_changes_nothing(cli, path, planted):
    cli("sample", path, "--story", DOCKS, "-o", "blank.csv")
    head, *rows = rows_of("blank.csv")
    save("odd.csv", [head, *((id, text, "perhaps") for id, text, _ in rows)])
    save("other.csv", [head, *((*row, 1) for row in planted.posts()["id", "text"].head(99).rows())])
    save("bare.csv", [head])
    before = path.read_bytes()
    for arguments, cause in [
        (("validate", path, "blank.csv"), "has no codes"),
        (("validate", path, "odd.csv"), "is no code"),
        (("validate", path, "other.csv"), "was not drawn from this run"),
        (("validate", path, "bare.csv"), "bare.csv"),
        (("validate", path, "absent.csv"), "absent.csv"),
        (("sample", path, "--story", DOCKS, "-o", "odd.csv"), "may hold codes"),
        (("sample", path, "--story", DOCKS, "-o", "new.txt"), ".csv or .xlsx"),
        (("sample", path, "--story", FLOOD, "-o", "new.csv"), "has no story"),
    ]:
        assert cause in cli(*arguments).error()
    assert path.read_bytes() == before


@pytest.fixture
def big(run_file):
    """The planted run, a sheet of its flood, and each row's right code."""
    with topictide.open(run_file) as run:
        sheet = run.sample(chain_about(run, "flood"))
        labels = dict(run.posts()["id", "label"].rows())
        yield run, sheet, [labels[id] == "flood" for id in sheet["id"]]


@pytest.mark.parametrize("heading", ["rumour", "benefits", "code_rumour", "Is it a joke?"])
def test_another_questions_column_is_no_coder(big, heading, caplog):
    run, sheet, codes = big
    sheet = sheet.with_columns(fits=pl.Series(codes))
    other = pl.Series(heading, ["yes", "no"] * 100)
    assert run.validate(sheet.with_columns(other)).equals(run.validate(sheet))
    assert heading.casefold() in caplog.text
    with pytest.raises(topictide.TopictideError, match="has no codes"):
        run.validate(sheet.with_columns(other, fits=None))


@pytest.mark.parametrize(
    "done", [range(100), range(185), range(60, 200), [*range(50), *range(120, 200)]]
)
@pytest.mark.parametrize("sorted_after", [None, "text", "fits"])
def test_the_unread_rows_of_a_sheet_with_x_are_not_noes(big, done, sorted_after):
    run, sheet, codes = big
    marks = ["x" if code and place in done else "" for place, code in enumerate(codes)]
    sheet = sheet.with_columns(fits=pl.Series(marks))
    (row,) = run.validate(sheet.sort(sorted_after) if sorted_after else sheet).to_dicts()
    assert row["precision"] == 1 and len(done) - 12 <= row["coded"] <= len(done)


def test_a_sheet_that_was_sorted_and_half_marked_is_refused(big):
    run, sheet, codes = big
    sheet = sheet.with_columns(fits=pl.Series(["x" * code for code in codes])).sort("text")
    assert run.validate(sheet)["precision", "coded"].row(0) == (1, 200)
    half = sheet.with_columns(fits=pl.when(pl.int_range(200) < 100).then("fits"))
    with pytest.raises(topictide.TopictideError, match="may be unfinished"):
        run.validate(half)


@pytest.mark.parametrize("form", ["plain", "headed", "named", "numbered", "sorted", "partly"])
def test_sheets_pasted_one_under_the_other_are_two_coders(big, form, tmp_path):
    run, sheet, codes = big
    other = [code != (place % 10 == 0) for place, code in enumerate(codes)]
    other = other[:30] + [None] * 170 if form == "partly" else other
    expected = run.validate(sheet.with_columns(fits=pl.Series(codes), fits2=pl.Series(other)))
    names = ("1", "2") if form == "numbered" else ("Ann", "Bo")
    first, second = (
        [
            (id, text, int(code), name)
            for (id, text, _), code in zip(sheet.rows(), own, strict=True)
            if code is not None
        ]
        for own, name in zip((codes, other), names, strict=True)
    )
    head = ("id", "text", "fits", "coder")
    rows = [*first, *[head] * (form == "headed"), *second]
    rows = sorted(rows, key=lambda row: row[1]) if form in ("sorted", "named") else rows
    width = 4 if form in ("named", "numbered") else 3
    save(tmp_path / "both.csv", [row[:width] for row in [head, *rows]])
    assert expected["coders", "agreement"].row(0) == (2, 0.9)
    assert run.validate(tmp_path / "both.csv").equals(expected)


def test_a_rebuilt_run_keeps_its_validations(big):
    run, sheet, codes = big
    sheet = sheet.with_columns(fits=pl.Series(codes))
    row = run.validate(sheet)
    # The new run then numbers its posts otherwise.
    run.erase(min(set(run.posts().filter(label="election")["id"]) - set(sheet["id"])))
    same, cut = run.rebuild(seed=1), run.rebuild(until="2021-03-09")
    told = run.methods().partition("For “")[2].partition("\n")[0]
    assert "corrected count" in told and told in same.methods()
    assert "has changed" not in same.methods() and same.validate(sheet).equals(row)
    assert "a coded sample of 200" in cut.methods() and "has changed" in cut.methods()


def test_a_rare_story_has_no_upper_bound(cli):
    posts = invented.posts({"flood": range(4), "election": range(4)}, per_day=600)
    posts += [post | {"id": f"c{n}"} for n, post in enumerate(invented.posts({"comet": [1]}, 30))]
    run = topictide.track(posts, "r.tide", slot="1d", workers=1)
    sheet = run.sample(run.define("Sky", "comet OR telescope OR orbit OR tail OR sky"), size=100)
    sheet.with_columns(fits=pl.col("id").str.starts_with("c")).write_csv("sheet.csv")
    (row,) = run.validate("sheet.csv").to_dicts()
    assert (row["posts_estimate_high"], row["recall_low"]) == (float("inf"), 0)
    assert (
        json.loads(cli("validate", "r.tide", "sheet.csv", "--json").out)["posts_estimate_high"]
        is None
    )
    for text in cli("validate", "r.tide", "sheet.csv").out, run.methods():
        assert "no upper bound from this sample" in " ".join(text.lower().split())
        assert f"at least {row['posts_estimate_low']:.0f}" in text


def test_blanks_among_nothing_but_yeses_are_ambiguous(big):
    run, sheet, codes = big
    with pytest.raises(topictide.TopictideError, match="could mean no or not coded"):
        run.validate(sheet.with_columns(fits=pl.Series(["yes", ""] * (len(codes) // 2))))
