"""What the analyst adds to a run: names, which follow it into a rebuilt one, and summaries."""

import logging
from typing import Any

from topictide.errors import TopictideError
from topictide.store.database import Database
from topictide.store.session import Session

_LONGEST = 200
# Dice's overlap when a chain is split into three equal parts, or joins two others of its size.
_LEAST_OVERLAP = 0.5


def rename(database: Database, chain: int, label: str) -> None:
    """Store the chain's name. An empty one gives the chain its keywords back."""
    if not isinstance(label, str) or len(label) > _LONGEST:
        raise TopictideError(f"a label is a text of at most {_LONGEST} characters")
    # Bytes that the terminal's encoding doesn't explain arrive as lone surrogates.
    label = " ".join(label.encode(errors="replace").decode().split())
    with database.reading():  # A missing run is explained before a lock is made beside it.
        pass
    with database.locked(), database.writing() as session, session.transaction():
        provisional = session.names.provisional()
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


def carry_over(old: Session, new: Database) -> None:
    """Give each name to the new chain with much the same posts, and warn of those that find none.

    The caller holds the lock of `new`.
    """
    given = old.names.read()
    if not given:
        return
    with new.writing() as session, session.transaction():
        if session.names.ever_written():  # The same command again must not undo a renaming.
            return
        heirs = _heirs(old, session, list(given))
        session.names.write({heir: given[chain] for chain, heir in heirs.items()})
    if lost := [f'#{chain} "{name}"' for chain, name in given.items() if chain not in heirs]:
        logging.getLogger("topictide").warning(
            f"no settled chain of {new} has much the same posts as {', '.join(lost)}; "
            "give these names again with `topictide rename`"
        )


def _heirs(old: Session, new: Session, chains: list[int]) -> dict[int, int]:
    """Pair old chains with new ones, the closest pair first."""
    sizes, provisional = new.names.sizes(), new.names.provisional()
    pairs = [
        (2 * shared / (counts.total() + sizes[heir]), chain, heir)
        for chain, counts in old.names.destinations(new.names, chains).items()
        for heir, shared in counts.items()
        if heir is not None and not provisional[heir]
    ]
    heirs: dict[int, int] = {}
    for overlap, chain, heir in sorted(pairs, reverse=True):
        if overlap >= _LEAST_OVERLAP and chain not in heirs and heir not in heirs.values():
            heirs[chain] = heir
    return heirs


def keep_summary(database: Database, extent: tuple[int, ...], rows: list[dict[str, Any]]) -> None:
    """The reader still gets the summary of a run that is read-only, or that `watch` holds."""
    try:
        with database.locked(), database.writing() as session, session.transaction():
            if session.summaries.extent() != extent:
                raise TopictideError(f"{database} has gained posts meanwhile")
            session.summaries.replace(rows)
    except TopictideError as error:
        logging.getLogger("topictide").warning(f"the summary is not stored in the run: {error}")
