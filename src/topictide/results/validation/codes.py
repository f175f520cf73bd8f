"""What the coders wrote, as yes, no or nothing, and how well they agree."""

import re
from itertools import combinations
from statistics import fmean

from topictide.errors import TopictideError
from topictide.sources.faults import quoted, warn
from topictide.sources.sheets import Rows

Codes = dict[int, bool]  # by row

_YES = "1 y yes t true fits ok + ✓ ✔ ☑ ✅ j ja wahr oui vrai s si sí sì sim verdadero vero да"
_NO = "0 n no f false - – ✗ ✘ ❌ nein nee falsch non faux não nao falso нет"
_WORDS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_UNSURE = {"", "?", "??", "unsure", "unclear", "maybe", "skip", "na", "n/a", "nan", "null", "none"}
_MARK = "x"
_OF_A_CODER = re.compile(r"fit|coder|code\b|code[\W_\d]|rater")
_OF_A_REMARK = re.compile(r"note|comment|remark|unsure|doubt")


def by_coder(name: str, rows: Rows) -> dict[str, Codes]:
    """A coder's column is called fits or the like, or else holds both yeses and noes."""
    coders = {}
    for heading in dict.fromkeys(heading for cells in rows.values() for heading in cells):
        cells = {row: _plain(cells.get(heading, "")) for row, cells in rows.items()}
        used = set(cells.values()) - _UNSURE
        is_coded = used <= {*_WORDS, _MARK} and (_MARK in used or len({*map(_WORDS.get, used)}) > 1)
        if heading in ("id", "text") or _OF_A_REMARK.search(heading) or not used:
            continue
        if is_coded or _OF_A_CODER.match(heading):
            coders[heading] = _codes(name, heading, cells)
    if not coders:
        raise TopictideError(f"{name} has no codes; write yes or no in its column fits")
    return coders


def _plain(cell: str) -> str:
    return re.sub(r"(?<=\d)[.,]0+$|(?<=\w)[.!]$|^'|\ufe0f", "", cell.casefold())


def _codes(name: str, heading: str, cells: dict[int, str]) -> Codes:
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
        return marked | blank
    if all(codes.values()) and marked:
        raise TopictideError(
            f"{name}, row {min(marked)}: beside yeses and no no, x under {quoted(heading)} "
            "could mean either; write yes or no"
        )
    if all(codes.values()) and blank:
        warn(name, f"{quoted(heading)} has no no; its blanks count as not coded, and not as no")
    return codes | marked


def agreement(coders: list[Codes], rows: set[int]) -> tuple[float | None, float | None]:
    """Return the share of equal codes and Cohen's kappa; with over two coders, means of pairs."""
    shares, kappas = [], []
    for one, other in combinations(coders, 2):
        if both := rows & one.keys() & other.keys():
            shares.append(fmean(one[row] == other[row] for row in both))
            p, q = (fmean(coder[row] for row in both) for coder in (one, other))
            if (by_chance := p * q + (1 - p) * (1 - q)) < 1:
                kappas.append((shares[-1] - by_chance) / (1 - by_chance))
    return fmean(shares) if shares else None, fmean(kappas) if kappas else None
