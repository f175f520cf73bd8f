"""Write a coding sheet, in which every cell stays text."""

import codecs
from pathlib import Path
from typing import BinaryIO

import polars as pl

from topictide.errors import TopictideError
from topictide.queries import export

_WIDTHS = {"A": 22, "B": 110, "C": 10}


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise TopictideError(f"-o {path}: the name must end in .csv or .xlsx")
    if path.exists():
        raise TopictideError(f"-o {path} exists already, and may hold codes; give a new name")


def write(sheet: pl.DataFrame, path: Path, file: BinaryIO) -> None:
    if path.suffix.lower() == ".xlsx":
        _workbook(sheet, file)
        return
    if not all(map(str.isascii, sheet["text"])):  # Without the mark, Excel garbles them.
        file.write(codecs.BOM_UTF8)
    export.write_csv([sheet], file)


def _workbook(sheet: pl.DataFrame, file: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    page = book.active
    page.title, page.freeze_panes = "posts", "A2"
    page.append(sheet.columns)
    for row in sheet.select(pl.all().str.replace_all(export.NOT_XML, " ")).iter_rows():
        page.append(row)
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True)
    for row in page.iter_rows(min_row=2, max_col=2):
        for cell in row:
            cell.data_type, cell.number_format, cell.alignment = "s", "@", wrapped
    for column, width in _WIDTHS.items():
        page.column_dimensions[column].width = width
        page[f"{column}1"].font = bold
    book.save(file)
