"""Which posts match a query: by the index, and by reading those that it does not hold yet."""

from itertools import starmap
from typing import TYPE_CHECKING

import polars as pl

from topictide.store.edits import Edit
from topictide.store.session import Session
from topictide.view.starmap import Starmap

if TYPE_CHECKING:
    from topictide.text.search.query import Query


def matching_posts(session: Session, query: "Query") -> pl.DataFrame:
    """Return the stored key of each matching `post`, with the `words` that it was found by."""
    from topictide.text.search.matching import matching, matching_texts

    if not query:
        return pl.DataFrame(schema={"post": pl.Int64, "words": pl.List(pl.String)})
    words = {word for phrase, _ in query.phrases() for word in phrase}
    uses = session.index.uses(
        (word.plain for word in words),
        (word.key for word in words if word.key is not None),
        (word.plain for word in words if word.key is None),
    )
    among = uses["text"].unique() if query.asks_for_a_word else pl.Series(session.index.keys())
    pieces = [matching(uses, among.cast(pl.Int64), query)]
    for keys, texts in session.texts.after(session.index.last_key()):
        found = matching_texts(texts, query)
        pieces.append(found.with_columns(text=pl.Series(keys).gather(found["text"])))
    return pl.concat(pieces).rename({"text": "post"})


def catch_up(session: Session, spread: Starmap = starmap) -> None:
    """Look through the new posts, for the index and for the defined stories."""
    last = session.texts.last_key()
    # A private copy is searched too seldom for an index to pay.
    if session.index.last_key() < last and not session.is_copy:
        for found in spread(_indexed, session.texts.after(session.index.last_key())):
            session.index.add(*found)
    session.index.count_authors()
    for edit in (edit for edit in session.edits.stored() if edit.has_matches):
        until, found = session.edits.matches(edit.edit)
        if until < last:
            for keys, texts in session.texts.after(until):
                found += [keys[place] for place in matched_by(edit, texts)]
            session.edits.keep_matches(edit.edit, last, found)


def _indexed(keys: list[int], texts: list[str]) -> tuple[list[int], pl.DataFrame, pl.DataFrame]:
    from topictide.text.search.words import words_of

    words = words_of(texts)
    distinct = words.select("word", "plain", "key", "parts").unique("word", maintain_order=True)
    places = pl.col("word").cast(pl.Enum(distinct["word"])).to_physical()
    return keys, distinct, words.group_by("text", maintain_order=True).agg(places)


def matched_by(definition: Edit, texts: list[str]) -> list[int]:
    """Only a post's own text decides, so what was found earlier stays true."""
    from topictide.text.search.matching import matching_texts
    from topictide.text.search.query import parse
    from topictide.view import likeness

    found: set[int] = set()
    if definition.query is not None:
        found.update(matching_texts(texts, parse(definition.query))["text"])
    if profile := definition.profile:
        found.update((likeness.scores(profile, texts) >= profile.least).nonzero()[0].tolist())
    return sorted(found)
