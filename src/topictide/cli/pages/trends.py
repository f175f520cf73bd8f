"""Estimates, drawn with their intervals."""

import polars as pl
from rich.text import Text

from topictide.answers import Row
from topictide.cli.pages.layout import heading, justified, paragraph, width
from topictide.cli.terminal import Terminal
from topictide.wording import tag

SURE = 0.05
_CELLS = 17


def page(out: Terminal, table: pl.DataFrame, assumptions: list[str], top: int) -> None:
    level = table.columns[0]
    chosen = table.with_row_index().sort("p", "index", nulls_last=True).head(top).sort("index")
    reach = chosen.select(pl.max_horizontal(pl.col("estimate", "low", "high").abs()).max()).item()
    for contrast in table["contrast"].unique(maintain_order=True):
        if (
            own := chosen.filter(contrast=contrast)
            .sort(-pl.col("estimate"), nulls_last=True)
            .to_dicts()
        ):
            heading(
                out,
                contrast[0].upper() + contrast[1:]
                if contrast.startswith(("per ", "after vs"))
                else contrast,
                "percentage points, 95% interval, q",
            )
        for row in own:
            right = Text(f" {figures(row, reach):>31} ", "" if is_sure(row) else "dim")
            if width(out) >= 100 or width(out) - len(right) - _CELLS >= 30:
                right.append(_drawn(out, row, reach), "cyan" if is_sure(row) else "dim")
            justified(out, "", row["label"], Text(f" {tag(row[level])}", "dim"), right)
    out.say()
    sure = int((table["q"] < SURE).sum())
    more = f" These are the surest {top:,}: see --top, or -o FILE." * (len(table) > top)
    paragraph(out, f"{sure:,} of {len(table):,} differences have q under {SURE}.{more}")
    if table["p"].has_nulls():
        paragraph(out, "A row has no interval if one side of it is a single cluster: see --unit.")
    paragraph(out, " ".join(assumptions), style="dim")


def is_sure(row: Row) -> bool:
    return row["q"] is not None and row["q"] < SURE


def points(share: float, largest: float) -> str:
    return f"{100 * share:+.{1 if largest >= 0.1 else 2 if largest >= 0.001 else 4}f}"


def figures(row: Row, largest: float) -> str:
    if row["p"] is None:
        return "-" if row["estimate"] is None else f"{points(row['estimate'], largest)} (untested)"
    estimate, low, high = (points(row[name], largest) for name in ("estimate", "low", "high"))
    q = "<.001" if row["q"] < 0.001 else f"{row['q']:.3f}".removeprefix("0")
    return f"{estimate} ({low} to {high}) {q:>5}"


def _drawn(out: Terminal, row: Row, reach: float) -> str:
    zero, line, dot = "│─●" if out.encoding.startswith("utf") else "|-o"
    cells, middle = [" "] * _CELLS, _CELLS // 2

    def cell(name: str) -> int:
        return middle + round(middle * row[name] / (reach or 1))

    if row["p"] is not None:
        cells[cell("low") : cell("high") + 1] = line * (cell("high") + 1 - cell("low"))
    cells[middle] = zero
    if row["estimate"] is not None:
        cells[cell("estimate")] = dot
    return "".join(cells)
