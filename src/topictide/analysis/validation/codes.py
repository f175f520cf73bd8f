"""What the coders wrote, as yes, no or nothing, and how well they agree."""

import math
import re
from collections import defaultdict
from itertools import combinations, groupby
from statistics import fmean
from typing import NamedTuple

from topictide.analysis.validation.matching import Matches
from topictide.errors import TopictideError
from topictide.sources.faults import listed, quoted, warn
from topictide.sources.sheets import Rows

Codes = dict[int, bool]  # by place in the draw

_YES = "1 y yes t true fits ok + ✓ ✔ ☑ ✅ j ja wahr oui vrai s si sí sì sim verdadero vero да"
_NO = "0 n no f false - – ✗ ✘ ❌ nein nee falsch non faux não nao falso нет"
_WORDS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_UNSURE = {"", "?", "??", "unsure", "unclear", "maybe", "skip", "na", "n/a", "nan", "null", "none"}
_MARK = "x"
# "fits", "fits2", "Ann fits", "coder B", "code_1"; but not "benefits", or "code_rumour".
_OF_A_CODER = re.compile(
    r"(?<![^\W\d_])fits?(?![^\W\d_]{2})|^(?:coder|rater)(?![^\W\d_]{2})|^code[\W_]*\w?\d*$"
)
_OF_A_REMARK = re.compile(r"note|comment|remark|unsure|doubt")
_OF_NAMES = re.compile(r"(?:coder|rater|annotator)(?:[\W_]*(?:id|name))?|name|coded[\W_]*by")
_UNLIKELY = 0.01  # for a finished sheet to have such a run of blanks


class Columns(NamedTuple):
    codes: list[str]
    names: str | None  # of each row's coder


def columns(name: str, rows: Rows) -> Columns:
    """Only its heading makes a column a coder's: yeses and noes may answer another question."""
    rows = {row: cells for row, cells in rows.items() if cells.get("text") != "text"}
    headings = dict.fromkeys(h for cells in rows.values() for h in cells if h not in ("id", "text"))
    used = {h: {_plain(cells.get(h, "")) for cells in rows.values()} - _UNSURE for h in headings}
    coded = [h for h in headings if used[h] and used[h] <= {*_WORDS, _MARK}]
    has_fits = any("fit" in heading for heading in coded)
    names = [h for h in headings if _OF_NAMES.fullmatch(h) and has_fits and not _are_codes(used[h])]
    named = [h for h in headings if _OF_A_CODER.search(h) and not _OF_A_REMARK.search(h)]
    named = [heading for heading in named if heading not in names]
    others = [h for h in coded if h not in (*named, *names) and not _OF_A_REMARK.search(h)]
    if not named and len(others) == 1:  # It has been renamed.
        return Columns(others, None)
    if not (own := [heading for heading in named if used[heading]]):
        advice = f", or call each coder's column fits1, fits2 and so on, not {listed(others)}"
        raise TopictideError(
            f"{name} has no codes; write yes or no in its column fits{advice if others else ''}"
        )
    if others:
        warn(
            name, f"not read as codes: {listed(others)}; a coder's column has a name such as fits2"
        )
    return Columns(own, names[0] if names else None)


def _are_codes(values: set[str]) -> bool:
    return values <= {*_WORDS, _MARK} and len({*map(_WORDS.get, values)}) > 1


def by_coder(
    name: str, rows: Rows, columns: Columns, copies: list[Matches], strata: list[int]
) -> list[Codes]:
    """Each column of each copy of the sheet is one coder's, unless a column says whose a row is."""
    sheets: defaultdict[object, Matches] = defaultdict(dict)
    for number, matches in enumerate(copies):
        for row in sorted(matches):
            coder = columns.names and rows[row].get(columns.names, "").casefold()
            sheets[coder or number][row] = matches[row]
    found = (
        _codes(name, heading, {r: _plain(rows[r].get(heading, "")) for r in sheet}, sheet, strata)
        for sheet in sheets.values()
        for heading in columns.codes
    )
    return [codes for codes in found if codes]


def _plain(cell: str) -> str:
    return re.sub(r"(?<=\d)[.,]0+$|(?<=\w)[.!]$|^'|\ufe0f", "", cell.casefold())


def _codes(
    name: str, heading: str, cells: dict[int, str], places: Matches, strata: list[int]
) -> Codes:
    for row, cell in cells.items():
        if cell not in _WORDS and cell not in _UNSURE and cell != _MARK:
            raise TopictideError(
                f"{name}, row {row}: {quoted(cell)} under {quoted(heading)} is no code; "
                "write yes or no, 1 or 0, or leave it blank"
            )
    codes = {row: _WORDS[cell] for row, cell in cells.items() if cell in _WORDS}
    marked = {row: True for row, cell in cells.items() if cell == _MARK}
    blank = {row: False for row, cell in cells.items() if not cell}
    if marked and not codes:
        codes = _as_far_as_read(name, heading, marked | blank, places, strata)
    elif all(codes.values()) and marked:
        raise TopictideError(
            f"{name}, row {min(marked)}: beside yeses and no no, x under {quoted(heading)} "
            "could mean either; write yes or no"
        )
    elif codes and all(codes.values()):
        last, sides = max(codes), {not strata[places[row]] for row in codes}
        if among := [r for r in blank if r < last and (not strata[places[r]]) in sides]:
            raise TopictideError(
                f"{name}, row {min(among)}: {quoted(heading)} has yeses and no no, so a blank "
                "could mean no or not coded; write no, or ? for not coded"
            )
    return {places[row]: code for row, code in (codes | marked).items()}


def _as_far_as_read(
    name: str, heading: str, marks: dict[int, bool], places: Matches, strata: list[int]
) -> dict[int, bool]:
    """Beside x a blank is a no, but only in the rows that the coder has read.

    The rows were shuffled, so a long run of blanks in the order of the draw has not been read.
    """
    is_inside = {row: not strata[places[row]] for row in marks}
    as_drawn, as_saved = sorted(marks, key=places.__getitem__), sorted(marks)
    while unread := _unread(as_drawn, marks, is_inside):
        count = f"{len(unread):,} blank rows under {quoted(heading)}, from row {min(unread)},"
        warn(name, f"the {count} have not been coded, and don't count as no")
        as_drawn = [row for row in as_drawn if row not in unread]
    is_by_mark = len(list(groupby(map(marks.get, as_saved)))) <= 2
    if len(as_drawn) == len(marks) and as_drawn != as_saved and not is_by_mark:
        # It was sorted first. The story's own posts mostly fit, wherever they now stand.
        own = [row for row in as_saved if is_inside[row]]
        if (unread := _unread(own, marks, is_inside)) and own[-1] in unread:
            raise TopictideError(
                f"{name}: no row from {min(unread)} on has an x under {quoted(heading)}, so the "
                "sheet may be unfinished; write no in the rows that were read and don't fit"
            )
    return {row: marks[row] for row in as_drawn}


def _unread(rows: list[int], marks: dict[int, bool], is_inside: dict[int, bool]) -> set[int]:
    """Return a run of blanks that is too long for the rate of marks in the other rows, if any."""
    runs = [list(run) for is_marked, run in groupby(rows, marks.get) if not is_marked]
    sides = [[marks[row] for row in rows if is_inside[row] == side] for side in (False, True)]
    tallies, worst = [(sum(side), len(side)) for side in sides], (math.log(_UNLIKELY), set[int]())
    for run in runs:
        # Any of the runs in the middle might have been the longest.
        chance = 0.0 if rows[-1] == run[-1] or rows[0] == run[0] else math.log(100 * len(runs))
        for side, (hits, size) in enumerate(tallies):
            blanks = sum(is_inside[row] == side for row in run)
            chance += sum(math.log(1 - hits / (size - before)) for before in range(blanks))
        worst = min(worst, (chance, set(run)), key=lambda pair: pair[0])
    return worst[1]


def agreement(coders: list[Codes]) -> tuple[float | None, float | None]:
    """Return the share of equal codes and Cohen's kappa; with over two coders, means of pairs."""
    shares, kappas = [], []
    for one, other in combinations(coders, 2):
        if both := one.keys() & other.keys():
            shares.append(fmean(one[place] == other[place] for place in both))
            p, q = (fmean(coder[place] for place in both) for coder in (one, other))
            if (by_chance := p * q + (1 - p) * (1 - q)) < 1:
                kappas.append((shares[-1] - by_chance) / (1 - by_chance))
    return fmean(shares) if shares else None, fmean(kappas) if kappas else None
