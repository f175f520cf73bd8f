"""Summarise a run's chain or slot, through the cache in the run."""

import hashlib
from collections.abc import Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any, NamedTuple

import msgspec
import polars as pl

from topictide.errors import TopictideError
from topictide.pipeline import edits
from topictide.results.stories import Stories
from topictide.results.summaries import loading, outlines, posts, writer
from topictide.results.summaries.outlines import Outline
from topictide.results.summaries.steering import Steering
from topictide.results.summaries.subjects import Subjects
from topictide.settings import SettingError, checked, whole_number
from topictide.store import summaries as stored
from topictide.store.database import Database


class _Draft(NamedTuple):
    row: dict[str, Any]
    passage: writer.Passage
    post_ids: list[list[str]]  # for each part and sentence


def summarize(
    database: Database,
    chain: object,
    slot: object,
    *,
    focus: object,
    without: object,
    model: object,
    top: int,
) -> pl.DataFrame:
    if (chain is None) == (slot is None):
        raise SettingError("give either --chain ID or --slot TIME")
    top = checked("top", top, partial(whole_number, low=1, high=10**9))
    name = None if model is None else loading.name_of(model)
    with database.reading() as session:
        stories = Stories(session, str(database))
        wanted = Subjects.read("--focus", focus, stories)
        unwanted = Subjects.read("--without", without, stories)
        if slot is None:
            drafts = list(_course(stories, stories.find(chain), wanted, unwanted))
        else:
            place = stories.place_of(slot)
            drafts = list(_briefing(stories, place, wanted, unwanted, top))
        extent, cache = session.summaries.extent(), session.summaries.cached()
        empty = session.tables.read("summaries", chain=-1)
    call = {"model": name, "focus": wanted.shown(), "without": unwanted.shown()}
    if not drafts and (call["focus"] or call["without"]):
        raise _nothing_left(f"chain {chain}" if slot is None else f"slot {slot}", wanted, unwanted)
    call["subject"] = "chain" if slot is None else "slot"
    rows = [row | call for row in _written(drafts, name, cache)]
    if rows:
        edits.keep_summary(database, extent, rows)
    return pl.DataFrame(rows, empty.schema)


def _course(stories: Stories, chain: int, wanted: Subjects, unwanted: Subjects) -> Iterator[_Draft]:
    if chain in unwanted.chains:
        raise TopictideError(f"--without {chain} would leave nothing of chain {chain}")
    without = dict.fromkeys(unwanted.beside(stories, chain), 1.0)
    steering = Steering(wanted.beside(stories, chain), without)
    for outline in outlines.course(stories, chain):
        yield from _draft(stories, outline, steering)


def _briefing(
    stories: Stories,
    place: int,
    wanted: Subjects,
    unwanted: Subjects,
    top: int,
) -> Iterator[_Draft]:
    """Here a chain's id takes its story in or out, and words steer every story."""
    taken, left = wanted.chains, unwanted.chains

    def drafts(section: Iterator[Outline]) -> Iterator[_Draft]:
        for outline in (outline for outline in section if outline.chain not in left):
            if outline.chain in taken:
                yield from _draft(stories, outline, Steering({}, unwanted.words))
            elif wanted.words or not taken:
                steering = Steering(wanted.words, unwanted.words)
                yield from _draft(stories, outline, steering)

    for _, section in groupby(outlines.briefing(stories, place), lambda outline: outline.event):
        named_first = sorted(section, key=lambda outline: outline.chain not in taken)
        yield from islice(drafts(iter(named_first)), max(top, len(wanted.chains)))


def _draft(stories: Stories, outline: Outline, steering: Steering) -> Iterator[_Draft]:
    """Yield the outline with its material, unless the steering leaves it nothing to say."""
    whole = stories.bounds(outline.phases[0].first, outline.last)
    subject = stories.session.summaries.shares(outline.members, *whole)
    parts, post_ids = [], []
    for first, last, sentences in outline.phases:
        texts = stories.session.summaries.texts(outline.members, *stories.bounds(first, last))
        material, its_ids = posts.material(texts, steering, subject)
        if material.suits(steering):
            parts.append(writer.Part(material, sentences))
            post_ids.append(its_ids)
    start, end = stories.bounds(outline.first, outline.last)
    row = {"slot": start, "slot_end": end, "chain": outline.chain, "event": outline.event}
    if parts:
        yield _Draft(row | {"posts": outline.posts}, writer.Passage(parts, steering), post_ids)


def _nothing_left(subject: str, wanted: Subjects, unwanted: Subjects) -> TopictideError:
    focus, without = (",".join(subjects.shown()) for subjects in (wanted, unwanted))
    if not focus:
        return TopictideError(f"--without {without} leaves nothing of {subject}; leave out less")
    left = f" that --without {without} leaves" if without else ""
    return TopictideError(
        f"--focus {focus} matches nothing in {subject}{left}; "
        "find a word's stories with `topictide show RUN --search WORD`"
    )


def _written(
    drafts: list[_Draft], model: str | None, cache: dict[str, stored.Written]
) -> list[dict[str, Any]]:
    digests = [_digest(draft, model) for draft in drafts]
    new = {key: draft for key, draft in zip(digests, drafts, strict=True) if key not in cache}
    passages = [draft.passage for draft in new.values()]
    paragraphs: Iterator[writer.Paragraph] = map(writer.quote, passages)
    if model is not None and new:
        paragraphs = writer.generate(loading.load(model), passages)
    for (digest, draft), (text, sources, method) in zip(new.items(), paragraphs, strict=True):
        ids = [its[s] for its, part in zip(draft.post_ids, sources, strict=True) for s in part]
        cache[digest] = stored.Written(text, list(dict.fromkeys(ids)), method)
    return [
        draft.row | cache[digest]._asdict() | {"digest": digest}
        for draft, digest in zip(drafts, digests, strict=True)
    ]


def _digest(draft: _Draft, model: str | None) -> str:
    passage = draft.passage
    parts = [(material.sentences, length) for material, length in passage.parts]
    inputs = model, draft.row, draft.post_ids, passage.steering, parts
    return hashlib.blake2b(msgspec.json.encode(inputs), digest_size=16).hexdigest()
