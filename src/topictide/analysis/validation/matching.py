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
_GONE = "\0", ""  # matches no row


def draws_of(session: Session, name: str, rows: Rows) -> dict[int, list[Matches]]:
    """Nearly all rows are of one draw, or else of several that were pasted together whole.

    A draw's rows come more than once where coders' sheets were pasted one under another.
    """
    draws, found = session.draws.all(), dict[int, list[Matches]]()
    left = {row: (cells.get("id", ""), cells.get("text", "")) for row, cells in rows.items()}
    left = {row: cells for row, cells in left.items() if cells != ("id", "text")}
    candidates = {number: _posts(session, draw) for number, draw in draws.items()}
    spare = (1 - _NEARLY_ALL) * len(left)
    while candidates and len(left) > spare:
        options = {number: _match(posts, left) for number, posts in candidates.items()}
        # In a small run two draws can have the same posts, but not in the same order.
        best = max(options, key=lambda n: (len(options[n]), _in_order(options[n]), n in found, n))
        gone, size = draws[best].posts.count(0), len(options[best])
        is_the_rest = size >= len(left) - spare - gone
        is_whole = size >= _NEARLY_ALL * (len(candidates[best]) - gone)
        others = {row: cells for row, cells in left.items() if row not in options[best]}
        is_again = best in found or len(_match(candidates[best], others)) >= _NEARLY_ALL * size
        if not size or not (is_whole or is_again or (is_the_rest and not found)):
            break
        found.setdefault(best, []).append(options[best])
        left, spare = others, spare + gone
    # A second coder may have done only a few rows. An erased post's row may look like another's.
    for number, copies in found.items():
        if len(left) > draws[number].posts.count(0) and (more := _match(candidates[number], left)):
            copies.append(more)
            left = {row: cells for row, cells in left.items() if row not in more}
    if not found or len(left) > spare:
        raise TopictideError(
            f"{name} was not drawn from this run: its posts are those of no sample that the run "
            "remembers; give the run that it came from, or draw one with `topictide sample`"
        )
    if left:
        cause = "which were not drawn, or whose posts are gone"
        warn(name, f"left out {len(left):,} of its rows, {cause} (row {min(left)})")
    return found


def _posts(session: Session, draw: Draw) -> list[tuple[str, str]]:
    found = session.texts.of(draw.posts)
    return [found.get(key, _GONE) for key in draw.posts]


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
        keys = {sign(*post) for post in posts}
        # Only beside another draw's rows. Of two copies of one sheet, the first is taken.
        is_mixed = len(rows) - len(posts) > sum(len(waiting.get(key, [0])) - 1 for key in keys)
        middle = median(alone) if alone and is_mixed else 0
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
