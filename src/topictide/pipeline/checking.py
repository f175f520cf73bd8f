"""Check a run, and make a new one from what is left of a damaged one."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from topictide.errors import TopictideError
from topictide.pipeline import carrying, ingest
from topictide.records import Account
from topictide.settings import Settings
from topictide.store import salvage
from topictide.store.database import Database
from topictide.store.faults import DamagedRun
from topictide.store.paths import as_path
from topictide.store.posts import BEGINNING
from topictide.store.session import Session


class Verdict(NamedTuple):
    findings: list[str]  # none for a sound run
    readable: int  # posts
    stored: int | None = None  # posts that a damaged run had, if it still tells
    has_settings: bool = True
    late: int = 0
    unfinished: bool = False


def check(run: str) -> Verdict:
    try:
        with Database(run).reading() as session:
            if not (findings := list(session.findings())):
                late, pending = session.tables.count_late(), session.meta.get("pending")
                posts = session.posts.count_since(BEGINNING) + late
                return Verdict([], posts, late=late, unfinished=bool(pending))
    except DamagedRun as error:
        findings = [error.what]
    with salvage.remains(as_path(run)) as remains:
        readable = sum(1 for _ in remains.posts())
        return Verdict(findings, readable, remains.count_stored(), bool(remains.settings()))


def rescue(run: str, out: str, options: Mapping[str, Any], listener: ingest.Listener) -> Account:
    """Model the readable posts of `run` in a new run, with its settings and edits if they last."""
    new = Database(out)
    call = ingest.prepare(new, options, listener)[1]
    with salvage.remains(as_path(run)) as remains, new.locked():
        origin = Path(run).name

        def records(session: Session, _: Settings) -> ingest.Records:
            session.meta.put("rescued_from", origin)
            session.meta.put("input", remains.get("input", dict) or {})
            return remains.posts()

        if new.exists():
            with new.reading() as session:  # Only the command that began a rescue may finish it.
                if session.meta.get("rescued_from") != origin or not session.meta.get("pending"):
                    raise TopictideError(f"{new} exists already; give a new name with --rescue")
            account = call.append(records)
        else:
            account = call.create(remains.settings() or Settings(), records)
        try:
            with Database(run).reading() as old:
                with new.writing() as session, session.transaction():
                    session.erased.copy(old.erased)
                carrying.carry_over(old, new)
        except DamagedRun:
            _warn_of_lost_work(remains)
    return account


def _warn_of_lost_work(remains: salvage.Remains) -> None:
    warn = logging.getLogger("topictide").warning
    if names := remains.names():
        warn(f"give these names again with `topictide rename`: {', '.join(names)}")
    if edits := remains.count_edits():
        warn(f"the old run's edits ({edits}) can't be carried over; see `topictide edit --help`")
