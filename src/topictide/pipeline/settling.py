"""Give each modelled post its story: by settling the whole run, or by the stored profiles."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from topictide import tracking
from topictide.pipeline.placing import Placer, fewest_posts
from topictide.pipeline.single_texts import single_terms
from topictide.pipeline.spool import Slot, Spool
from topictide.pipeline.story_ids import story_ids
from topictide.pipeline.windows import counted_slots
from topictide.pipeline.workers import executors_for
from topictide.store.posts import BEGINNING, END
from topictide.store.session import Session
from topictide.store.settled import Extent
from topictide.tracking import settling
from topictide.tracking.documents import Documents
from topictide.tracking.identity import renamed
from topictide.vectors import unpacked

_GROWTH = 1.5  # times its posts when it was last settled, and a run is settled again


def is_due(session: Session) -> bool:
    extent, posts = session.settled.extent(), _closed_posts(session)
    return extent is None or (posts > extent.posts and posts >= _GROWTH * extent.posts)


def _closed_posts(session: Session) -> int:
    end = session.results.end_of_closed_slots()
    return sum(posts for slot, posts in session.results.sizes().items() if slot < end)


def settle(session: Session, spool: Spool, workers: int) -> None:
    """Decide all stories again. Ids born in an open slot may change, so it shapes no profile."""
    p = tracking.parameters_for(session.settings.granularity)
    _fill(spool, session, BEGINNING, workers)
    end, merges = session.results.end_of_closed_slots(), session.edits.merged_into()
    extent = Extent(posts=_closed_posts(session), end=end)
    extent = extent._replace(last_chain=session.results.highest_ids(end)[0])

    def closed() -> Iterator[Documents]:
        for documents, _, _ in spool.between(BEGINNING, end):
            yield documents._replace(chains=renamed(documents.chains, merges))

    share = p.sample / max(sum(size for slot, size in spool.words.items() if slot < end), 1)
    profiles = settling.fit(
        [slot.sample(share) for slot in closed()], fewest_posts(extent.posts, p), p
    )
    assigner, pairs = settling.Assigner(profiles, p), Counter[tuple[int, int]]()
    for documents in closed():
        found = documents.chains.tolist(), assigner.assign(documents).group.tolist()
        pairs.update(
            zip(*(np.repeat(each, documents.copies).tolist() for each in found), strict=True)
        )
    ids, homes = story_ids(pairs, fewest_posts(extent.posts, p))
    session.settled.keep(extent, profiles.of(ids).to_arrays(), homes)
    _place(session, spool, BEGINNING)


def place_waiting(session: Session, spool: Spool, workers: int) -> None:
    start = session.settled.first_waiting()
    if start is not None or session.settled.late(only_waiting=True):
        start = END if start is None else start
        _fill(spool, session, start, workers)
        _place(session, spool, start)


def _fill(spool: Spool, session: Session, start: int, workers: int) -> None:
    """Add the slots from `start` on that this command has not modelled."""
    end = min(spool.words, default=END)
    if start >= end or not session.results.sizes():
        return
    with executors_for(settings := session.settings, workers) as executors:
        for posts, terms in counted_slots(session, settings, start, end, executors):
            chains = np.array(session.results.groups_of_posts(posts.start, posts.end))[:, 0]
            spool.add(posts, terms, chains[np.unique(terms.document_of_post, return_index=True)[1]])


def _place(session: Session, spool: Spool, start: int) -> None:
    extent = session.settled.extent()
    assert extent is not None
    placer = Placer(session, extent, start)

    def store(slot: Slot, may_begin: bool) -> None:
        parts, fits = placer.parts(slot.documents, may_begin=may_begin)
        # Halved, so that a post which has moved is seldom its story's most typical.
        columns = parts[slot.document_of_post], (fits / 2).round(4)[slot.document_of_post]
        session.settled.place(zip(*(c.tolist() for c in (*columns, slot.posts)), strict=True))

    for slot in spool.between(start, END):
        store(slot, slot.documents.slot >= extent.end)
    session.settled.promote(placer.grown(), extent.end)
    for slot in _late(session, only_waiting=start != BEGINNING):
        store(slot, False)


def _late(session: Session, *, only_waiting: bool) -> Iterator[Slot]:
    boilerplate = session.tables.read("boilerplate")["segment"].to_list()
    for start, rows in groupby(session.settled.late(only_waiting=only_waiting), lambda row: row[0]):
        _, keys, chains = np.array([*rows]).T
        texts = session.texts.of(keys.tolist())
        own = [texts[key][1] for key in keys.tolist()]
        vectors = unpacked(session.posts.vectors(keys.tolist()))
        terms = single_terms(own, session.settings, boilerplate, vectors)
        yield Slot(Documents.of_posts(start, terms, chains), keys, np.arange(len(keys)))
