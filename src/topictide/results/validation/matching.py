"""Find the draws that a sheet came from, though a spreadsheet has rounded its ids."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from statistics import median

from topictide.errors import TopictideError
from topictide.sources.faults import warn
from topictide.sources.sheets import Rows
from topictide.store.draws import Draw
from topictide.store.session import Session

Matches = dict[int, int]  # each row's place in its draw
_Key = Callable[[str, str], object]  # of an id and a text; false if it says too little

_NEARLY_ALL = 0.9
_COMPARED = 1_000  # characters
_EXACT_DIGITS = 14


def draws_of(session: Session, name: str, rows: Rows) -> dict[int, Matches]:
    """Nearly all rows are of one draw, or else of several that were pasted together whole."""
    draws, found = session.draws.all(), dict[int, Matches]()
    left = {row: (cells.get("id", ""), cells.get("text", "")) for row, cells in rows.items()}
    candidates = {number: _posts(session, draw) for number, draw in draws.items()}
    while candidates and len(left) > (1 - _NEARLY_ALL) * len(rows):
        options = {number: _match(posts, left) for number, posts in candidates.items()}
        # In a small run two draws can have the same posts, but not in the same order.
        best = max(options, key=lambda n: (len(options[n]), _in_order(options[n]), n))
        is_the_sheet = len(options[best]) >= _NEARLY_ALL * len(rows)
        if not is_the_sheet and len(options[best]) < _NEARLY_ALL * len(candidates[best]):
            break
        found[best] = options[best]
        left = {row: cells for row, cells in left.items() if row not in found[best]}
        del candidates[best]
    if not found or len(left) > (1 - _NEARLY_ALL) * len(rows):
        raise TopictideError(
            f"{name} was not drawn from this run: its posts are those of no sample that the run "
            "remembers; give the run that it came from, or draw one with `topictide sample`"
        )
    if left:
        warn(name, f"left out {len(left):,} of its rows, which were not drawn (row {min(left)})")
    return found


def _posts(session: Session, draw: Draw) -> list[tuple[str, str]]:
    return list(map(session.texts.of(draw.posts).__getitem__, draw.posts))


def _in_order(matches: Matches) -> int:
    places = [matches[row] for row in sorted(matches)]
    return sum(after == before + 1 for before, after in pairwise(places))


def _match(posts: list[tuple[str, str]], rows: dict[int, tuple[str, str]]) -> Matches:
    """Pair rows with posts by the surest sign first. Equal texts can stand in for each other."""
    matches: Matches = {}
    signs: list[_Key] = [lambda id, text: (_id(id), _latin(text)), _words, _long_latin]
    if not any(text for _, text in rows.values()):
        signs = [lambda id, _: _id(id)]
    for sign in signs:
        waiting, taken = defaultdict(list), set(matches.values())
        for row, cells in rows.items():
            if row not in matches and (key := sign(*cells)):
                waiting[key].append(row)
        alone = [own[0] for post in posts if len(own := waiting.get(sign(*post), [])) == 1]
        middle = median(alone) if alone and len(rows) > len(posts) else 0
        for place, post in enumerate(posts):
            if place not in taken and (own := waiting.get(sign(*post), [])):
                # A post of two pasted sheets has two rows. Ours lies among our other rows.
                own.remove(row := min(own, key=lambda row: abs(row - middle)))
                matches[row] = place
        if len(matches) == min(len(rows), len(posts)):
            break
    return matches


def _id(id: str) -> str:
    """A spreadsheet drops leading zeros, and keeps 15 digits."""
    id = id.lstrip("'").strip().casefold()
    digits = id.lstrip("0")
    return digits[:_EXACT_DIGITS].ljust(len(digits), "0") if id.isdigit() and digits else id


def _words(_: str, text: str) -> str:
    return "".join(re.findall(r"\w", text.casefold()[: 4 * _COMPARED]))[:_COMPARED]


def _latin(text: str) -> str:
    """What is left of a text in any encoding."""
    return re.sub(r"[^a-zA-Z0-9]", "", text[: 4 * _COMPARED]).lower()[: _COMPARED // 5]


def _long_latin(_: str, text: str) -> str:
    return letters if len(letters := _latin(text)) >= 10 else ""
