"""Write what the analyst adds to a run: names, edits, samples and summaries."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from topictide.errors import TopictideError
from topictide.store.database import Database
from topictide.store.session import Session

_LONGEST = 200


@contextmanager
def amending(database: Database) -> Iterator[Session]:
    """One short transaction. It touches no result, so it needs no lock that `watch` may hold."""
    with database.amending() as session, session.transaction():
        yield session


def as_label(given: object) -> str:
    if not isinstance(given, str) or len(given) > _LONGEST:
        raise TopictideError(f"a label is a text of at most {_LONGEST} characters")
    # Bytes that the terminal's encoding doesn't explain arrive as lone surrogates.
    return " ".join(given.encode(errors="replace").decode().split())


def rename(database: Database, chain: int, label: str) -> None:
    """Store the name of a chain, or of a story that an edit made. An empty one removes it."""
    label = as_label(label)
    with amending(database) as session:
        provisional = session.names.provisional()
        provisional |= {edit.made: False for edit in session.edits.in_force() if edit.made}
        if type(chain) is bool or not hasattr(chain, "__index__") or chain not in provisional:
            raise TopictideError(
                f"{database} has no chain {chain!r}; list them with `topictide export RUN chains`"
            )
        if provisional[chain]:
            raise TopictideError(
                f"chain {chain} was born in a slot that is still open, so its id may change; "
                "name it once a later post has closed that slot"
            )
        given = session.names.read() | {int(chain): label}
        session.names.write({key: name for key, name in given.items() if name})


def keep_summary(database: Database, extent: tuple[int, ...], rows: list[dict[str, Any]]) -> None:
    """The reader still gets the summary of a run that is read-only, or that `watch` holds."""
    try:
        with database.locked(), database.writing() as session, session.transaction():
            if session.summaries.extent() != extent:
                raise TopictideError(f"{database} has gained posts meanwhile")
            session.summaries.replace(rows)
    except TopictideError as error:
        logging.getLogger("topictide").warning(f"the summary is not stored in the run: {error}")
