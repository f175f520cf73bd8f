"""See that a run's posts have their vectors. Those of new slots get them as they are modelled."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from topictide import text
from topictide.errors import TopictideError
from topictide.pipeline.windows import counted_slots
from topictide.pipeline.workers import executors_for
from topictide.records import Post, Skipped, SlotPosts
from topictide.settings import GIVEN, SettingError, Settings, has_model
from topictide.sources.fields.vectors import is_array, read_array
from topictide.store.posts import BEGINNING, END
from topictide.store.session import Session
from topictide.text.embeddings import stored_vectors
from topictide.vectors import MARK_BYTES, unpacked

_HOW = "give --vector-field, or an array with --embeddings"


def users_own(options: Mapping[str, Any]) -> tuple[dict[str, Any], np.ndarray | None]:
    """Return the options with the setting that the user's vectors imply, and their array."""
    given = options.get("embeddings")
    if options.get("vector_field") and not (
        given is None or (isinstance(given, str) and given == GIVEN)
    ):
        raise SettingError("give --vector-field or --embeddings, not both")
    array = read_array(given) if is_array(given) else None
    is_own = array is not None or options.get("vector_field")
    return {**options, "embeddings": GIVEN} if is_own else dict(options), array


def checked(
    records: Iterable[Post | Skipped],
    session: Session,
    settings: Settings,
    *,
    is_live: bool = False,
) -> Iterator[Post | Skipped]:
    """Refuse the user's vectors if they can't be of one model, or if they are left out."""
    if settings.embeddings != GIVEN:
        yield from records
        return
    known, some = session.meta.get("dimensions"), set[bool]()
    for record in records:
        if isinstance(record, Post):
            some.add(bool(record.vector))
            size = len(record.vector) - MARK_BYTES if record.vector else known
            if size != (known := known or size):
                raise TopictideError(
                    f"{record.source}: row {record.row} has a vector of {size} numbers, and "
                    f"earlier posts of {known}; all must come from one model"
                )
        yield record
    if some == {False} and not is_live:
        raise TopictideError(f"this run takes each post's vector, and these have none: {_HOW}")
    session.meta.put("dimensions", known)


def of_late_posts(session: Session, posts: SlotPosts) -> np.ndarray | None:
    """Call it inside a transaction."""
    if not has_model(settings := session.settings):
        return unpacked(posts.vectors)
    vectors = stored_vectors(posts.full_texts, posts.vectors, settings)
    session.posts.keep_vectors(zip(vectors, posts.keys, strict=True))
    return unpacked(vectors)


def catch_up(session: Session, workers: int) -> None:
    """Embed the posts of a run whose format stored no vectors."""
    if not session.meta.get("unembedded") or not has_model(settings := session.settings):
        return
    with executors_for(settings, workers) as executors:
        for posts, terms in counted_slots(session, settings, BEGINNING, END, executors):
            with session.transaction():
                session.posts.keep_vectors(text.vectors_to_store(posts, terms, settings))
    with session.transaction():
        session.meta.put("unembedded", False)
