import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

import topictide
from tests import invented
from tests.stranded import DOCKS, FLOOD, STRIKE, VALLEY
from topictide.results.validation.drawing import stratified
from topictide.results.validation.estimates import estimate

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


def test_intervals_hold_a_planted_truth():
    chance = np.random.default_rng(0)
    inside, outside = np.arange(500), np.arange(500, 30_000)
    fits = np.r_[chance.random(500) < 0.8, chance.random(29_500) < 0.9 / (1 + outside / 400) ** 2]
    truth = fits[inside].mean(), fits[inside].sum() / fits.sum(), fits.sum()
    held = []
    for _ in range(20):
        sizes, posts, strata = stratified(inside, outside, 200, chance)
        found = estimate(np.array(sizes), np.bincount(strata), np.bincount(strata, fits[posts]))
        held.append(
            [low <= true <= high for true, (_, low, high) in zip(truth, found, strict=True)]
        )
        assert found.precision.high - found.precision.low < 0.22
    assert np.mean(held, axis=0).min() >= 0.85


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
