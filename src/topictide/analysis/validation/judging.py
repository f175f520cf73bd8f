"""Codes that are given one post at a time, and kept in the run in place of a sheet."""

from topictide.analysis.validation import reading
from topictide.answers import Row
from topictide.errors import TopictideError
from topictide.pipeline.edits import amending
from topictide.store.database import Database
from topictide.store.draws import Draw
from topictide.store.session import Session
from topictide.wording import plain

_LONGEST_NAME = 60


def draw_of(session: Session, number: int) -> Draw:
    if (draw := session.draws.all().get(number)) is None:
        raise TopictideError(f"this run has no sample {number}")
    return draw


def open_places(session: Session, draw: Draw) -> list[int]:
    """A post that has since been erased, hidden or excluded is shown to no coder."""
    gone = {0, *session.tables.read("withheld", post=draw.posts)["post"]}
    return [place for place, key in enumerate(draw.posts) if key not in gone]


def coder_named(session: Session, number: int, typed: str) -> str:
    """A coder who comes back may type the name in another case."""
    name = " ".join(plain(typed.encode(errors="replace").decode()).split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise TopictideError(f"give a coder's name of 1 to {_LONGEST_NAME} characters")
    return next((n for n in session.draws.codes(number) if n.casefold() == name.casefold()), name)


def estimates(session: Session, number: int) -> Row | None:
    """Return None until a post has a yes or a no."""
    given = session.draws.codes(number).values()
    coders = [{at: fits for at, fits in own.items() if fits is not None} for own in given]
    coders = [codes for codes in coders if codes]
    return reading.of_coders(draw_of(session, number), coders) if coders else None


def judge(database: Database, number: int, coder: str, place: int, fits: bool | None) -> None:
    """None is for a post that the coder can't tell. A finished sample counts as a validation."""
    with amending(database) as session:
        places = open_places(session, draw_of(session, number))
        if place not in places or fits not in (True, False, None):
            raise TopictideError("that post is no longer in the sample")
        session.draws.keep_code(number, coder_named(session, number, coder), place, fits)
        is_done = any(own.keys() >= {*places} for own in session.draws.codes(number).values())
        if is_done and (row := estimates(session, number)):
            session.draws.keep_estimate(number, row)
