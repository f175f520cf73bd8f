"""Model one run's posts again, as another run."""

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any

from msgspec.structs import replace

from topictide import slots
from topictide.errors import TopictideError
from topictide.pipeline import carrying
from topictide.pipeline.ingest import Listener, Records, call_for
from topictide.pipeline.passages import in_passages
from topictide.records import Account
from topictide.settings import AUTO, GIVEN, Settings, checked, may_be_model
from topictide.store import posts
from topictide.store.database import Database
from topictide.store.draws import fingerprint
from topictide.store.session import Session


def rebuild(
    old: Database,
    new: Database,
    options: Mapping[str, Any],
    listener: Listener | None = None,
    keys: list[int] | None = None,
) -> Account:
    """Model the posts of `old` again in `new`, with the old settings for those not given.

    With `keys`, only those posts are taken.
    """
    given = dict(options)
    limits = {name: given.pop(name, None) for name in ("since", "until")}
    call = call_for(new, given, listener)
    with old.reading() as source, new.locked():
        base = source.settings
        wanted = base.updated(call.given)
        if base.passages and not wanted.passages:
            raise TopictideError(f"{old} holds only passages; give the documents to `run` again")
        if wanted.embeddings == GIVEN != base.embeddings:
            raise TopictideError(
                f"{old} holds no vectors of yours; give them to `run` with the posts"
            )
        timezone = wanted.timezone
        since, until = (
            default if value is None else checked(name, value, partial(slots.parse, zone=timezone))
            for (name, value), default in zip(
                limits.items(), (posts.BEGINNING, posts.END), strict=True
            )
        )
        origin = [
            source.posts.fingerprint(),
            since,
            until,
            *([] if keys is None else fingerprint(keys)),
        ]
        _refuse_unfinished_erasing(source, old)
        # A slot is whole if the old run had all of its time, and none of that is cut off.
        closed = source.results.end_of_closed_slots()
        if call.complete_until is None and (until < closed or source.meta.get("complete_until")):
            call.complete_until = min(until, closed)

        def records(session: Session, settings: Settings) -> Records:
            session.meta.put("rebuilt_from", origin)
            session.meta.put("input", source.meta.get("input", {}))
            session.meta.put("input_files", source.meta.get("input_files", {}))
            stored = (
                source.posts.between(since, until)
                if keys is None
                else source.posts.among(keys, since, until)
            )
            session.meta.put("dimensions", source.meta.get("dimensions"))
            if not may_be_model(settings.embeddings, base.embeddings):
                stored = (replace(post, vector=None) for post in stored)
            yield from stored if base.passages else in_passages(stored, wanted)
            session.erased.copy(source.erased)

        if new.exists():
            _refuse_another_run(old, new, origin, wanted)
        account = call.append(records) if new.exists() else call.create(base, records)
        carrying.carry_over(source, new)
        return account


def _refuse_unfinished_erasing(session: Session, run: Database) -> None:
    if session.erased.waiting():
        raise TopictideError(f"{run} has posts that are yet to be erased; give that command again")


def _refuse_another_run(old: Database, new: Database, origin: list[Any], wanted: Settings) -> None:
    """Only the command that began a rebuild may finish it."""
    with new.reading() as session:
        same_command = session.meta.get("rebuilt_from") == origin
        stored = session.settings
    if wanted.slot == AUTO:
        wanted = dataclasses.replace(wanted, slot=stored.slot)
    if may_be_model(wanted.embeddings, stored.embeddings):
        wanted = dataclasses.replace(wanted, embeddings=stored.embeddings)
    same_command &= wanted == stored
    if not same_command or (old.path and new.path and old.path.samefile(new.path)):
        raise TopictideError(f"{new} exists already; give a new name with -o")
