"""The ids that a caller gives."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from topictide.errors import TopictideError
from topictide.settings import checked, whole_number
from topictide.store.session import Session


def listed(given: Any) -> list[Any]:
    """One value, several, or a list or a column where several are expected."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return [given]
    return [item for each in given for item in listed(each)]


def as_id(option: str, given: Any) -> int:
    return checked(option, given, partial(whole_number, low=0, high=2**62))


def post_id(given: Any) -> str:
    if not isinstance(given, str) and (type(given) is bool or not hasattr(given, "__index__")):
        raise TopictideError(f"a post is given by its id, not {given!r:.60}")
    return str(given).encode(errors="replace").decode()


def key_of(session: Session, name: str, id: str) -> int:
    keys = session.texts.keys_of(id) or session.texts.keys_at(id, session.settings.timezone)
    if len(keys) > 1:
        raise TopictideError(
            f"{len(keys)} posts have the id {id!r:.60}; add the time of yours, as in "
            f"'{id}@2014-08-04T17:30:05'"
        )
    if not keys:
        raise TopictideError(
            f"{name} has no post {id!r:.60}; `topictide export RUN posts --search WORD` lists ids"
        )
    return keys[0]
