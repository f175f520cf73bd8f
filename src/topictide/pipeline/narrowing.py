"""A private copy of a run with only some of its posts, of which any question can be asked."""

from collections.abc import Iterator
from contextlib import contextmanager

from topictide.pipeline.erasing import take_out
from topictide.store.session import Session
from topictide.view.refresh import refresh


@contextmanager
def narrowed(session: Session, keys: list[int]) -> Iterator[Session]:
    """The posts keep their groups. Counts, keywords and headlines are those of what is left."""
    tables = session.tables
    names = tables.read("stories", "story label kind"), tables.read("strands", "strand label")
    others = sorted(set(tables.read("post_times")["post"]).difference(keys))
    with session.copied() as copy:
        with copy.transaction():
            copy.meta.put("view_version", None)
            copy.draws.forget()
            take_out(copy, others)
            refresh(copy)
            copy.view.update("stories", names[0])
            copy.view.update("strands", names[1])
        yield copy
