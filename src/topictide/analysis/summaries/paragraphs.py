"""Summarise a run's chain or slot, through the cache in the run."""

import hashlib
import itertools
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, islice
from typing import Any, NamedTuple

import msgspec
import polars as pl

from topictide.analysis.summaries import loading, outlines, posts, sentences, writer
from topictide.analysis.summaries.meaning import Meaning
from topictide.analysis.summaries.outlines import Outline
from topictide.analysis.summaries.steering import Steering
from topictide.analysis.summaries.subjects import Subjects
from topictide.errors import TopictideError
from topictide.pipeline import edits
from topictide.queries.stories import Stories, no_main_posts, opened
from topictide.records import ROUTINE
from topictide.settings import SettingError, checked, whole_number
from topictide.store import summaries as stored
from topictide.store.database import Database


class _Source(NamedTuple):
    time: int
    id: str
    when: str  # as the reader is told it


class _Draft(NamedTuple):
    row: dict[str, Any]
    passage: writer.Passage
    sources: list[list[_Source]]  # for each part and sentence
    is_dated: bool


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
    with opened(database) as stories:
        session = stories.session
        wanted = Subjects.read("--focus", focus, stories)
        unwanted = Subjects.read("--without", without, stories)
        if slot is None:
            drafts = list(
                _course(stories, stories.require_shown(stories.find(chain)), wanted, unwanted)
            )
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
    if not stories.posts_in(chain):
        raise TopictideError(no_main_posts(chain))
    if chain in unwanted.chains:
        raise TopictideError(f"--without {chain} would leave nothing of chain {chain}")
    without = dict.fromkeys(unwanted.beside(stories, chain), 1.0)
    steering = Steering(wanted.beside(stories, chain), without)
    meaning = Meaning(stories.session, list(wanted.words))
    whole_run = stories.bounds(0, len(stories.slots) - 1)
    anchors = posts.anchors(stories.session.summaries.shares(stories.chains_of(chain), *whole_run))
    # A focus, or what is left out, decides for itself which strands are told.
    for outline in outlines.course(stories, chain, by_strands=not (steering.focus or without)):
        yield from _draft(stories, outline, steering, meaning, anchors)


def _briefing(
    stories: Stories,
    place: int,
    wanted: Subjects,
    unwanted: Subjects,
    top: int,
) -> Iterator[_Draft]:
    """Here a chain's id takes its story in or out, and words steer every story."""
    taken, left = wanted.chains, unwanted.chains
    meaning, none = Meaning(stories.session, list(wanted.words)), Meaning(stories.session, [])

    def drafts(section: Iterable[Outline]) -> Iterator[_Draft]:
        for outline in (outline for outline in section if outline.chain not in left):
            if outline.chain in taken:
                yield from _draft(stories, outline, Steering({}, unwanted.words), none)
            elif wanted.words or not taken:
                steering = Steering(wanted.words, unwanted.words)
                yield from _draft(stories, outline, steering, meaning)

    for _, section in groupby(outlines.briefing(stories, place), lambda outline: outline.event):
        by_id = {outline.chain: outline for outline in section}
        ids = [id for id in by_id if id in taken]
        # Routine is told only if it is asked for.
        others = [id for id in by_id if id not in taken]
        kinds = stories.kinds(others)
        rest = [id for id in others if wanted.words or kinds[id] != ROUTINE]
        chosen = map(by_id.__getitem__, itertools.chain(ids, rest))
        yield from islice(drafts(chosen), max(top, len(wanted.chains)))


def _draft(
    stories: Stories,
    outline: Outline,
    steering: Steering,
    meaning: Meaning,
    anchors: list[str] | None = None,
) -> Iterator[_Draft]:
    """Yield the outline with its material, unless the steering leaves it nothing to say.

    A course gives the whole story's `anchors`, and is dated. A briefing has those of its slot.
    """
    stored, is_course = stories.session.summaries, anchors is not None
    first = min(phase.first for phase in outline.phases)
    subject = stored.shares(outline.members, *stories.bounds(first, outline.last))
    anchors = posts.anchors(subject) if anchors is None else anchors
    parts, sources = [], []
    for phase in outline.phases:
        texts = stored.texts(
            outline.members, *stories.bounds(phase.first, phase.last), phase.strand
        )
        material, own = posts.material(texts, steering, subject, anchors, meaning)
        if material.suits(steering):
            parts.append(writer.Part(material, phase.sentences))
            sources.append([_Source(post.time, post.id, stories.date(post.time)) for post in own])
    start, end = stories.bounds(outline.first, outline.last)
    row = {"slot": start, "slot_end": end, "chain": outline.chain, "event": outline.event}
    if parts:
        passage = writer.Passage(parts, steering)
        yield _Draft(row | {"posts": outline.posts}, passage, sources, is_course)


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
    for (digest, draft), paragraph in zip(new.items(), paragraphs, strict=True):
        cache[digest] = _stored(draft, paragraph)
    return [
        draft.row | cache[digest]._asdict() | {"digest": digest}
        for draft, digest in zip(drafts, digests, strict=True)
    ]


def _stored(draft: _Draft, paragraph: writer.Paragraph) -> stored.Written:
    """A course has a line for each sentence, in time order, that begins with its post's date."""
    cited = [
        [own[at] for at in part] for own, part in zip(draft.sources, paragraph.sources, strict=True)
    ]
    ids = [source.id for source in sorted(source for part in cited for source in part)]
    if not draft.is_dated:
        return stored.Written(paragraph.text, list(dict.fromkeys(ids)), paragraph.method)
    dated: dict[str, _Source] = {}
    for lines, sources in zip(paragraph.lines, cited, strict=True):
        if paragraph.method == "abstractive":
            sources = [_span(sources)] * len(lines) if lines else []
        dated = dict(zip(lines, sources, strict=True)) | dated
    in_order = sorted(dated, key=dated.__getitem__)
    text = "\n".join(
        ": ".join(filter(None, (dated[line].when, sentences.joined([line])))) for line in in_order
    )
    if paragraph.method == "abstractive":
        return stored.Written(text, list(dict.fromkeys(ids)), paragraph.method)
    return stored.Written(text, [dated[line].id for line in in_order], paragraph.method)


def _span(sources: list[_Source]) -> _Source:
    """What a model writes may rest on any of the sentences that it read."""
    first, last = min(sources), max(sources)
    return first._replace(when=" to ".join(dict.fromkeys([first.when, last.when])))


def _digest(draft: _Draft, model: str | None) -> str:
    passage = draft.passage
    parts = [
        (material.sentences, material.meant.round(2).tolist(), length)
        for material, length in passage.parts
    ]
    inputs = model, draft.row, draft.sources, passage.steering, parts
    return hashlib.blake2b(msgspec.json.encode(inputs), digest_size=16).hexdigest()
