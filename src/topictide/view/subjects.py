"""Refresh the stored subjects. They stand among the stories, with words of their own."""

import msgspec
import polars as pl

from topictide.records import SUBJECT, SUBJECTS
from topictide.view.reader import View
from topictide.view.unique_labels import family

_TYPICAL = 5
_FAMILY = "#"  # which no story's label has
_WORDS = pl.Schema(
    {"story": pl.Int64(), "name": pl.String(), "headline": pl.String()}
    | dict.fromkeys(("extras", "stems", "keywords"), pl.List(pl.String))
    | {"spellings": pl.String()}
)


def refresh(view: View, touched: set[int]) -> None:
    """`touched` has those whose posts have changed."""
    session, grouping = view.session, view.grouping
    ids, stored = grouping.subjects, view.subjects()
    if not ids and not stored:
        return
    leaders = {part: id for part, id in sorted(grouping.leaders.items()) if part > SUBJECTS}
    hidden = {id for id in grouping.hidden if id > SUBJECTS}
    # Words are drawn from the posts that the fit saw, so an append seldom changes them.
    basis = [session.subjects.fit().number, ids, leaders, sorted(hidden), grouping.subject_splits]
    basis += [session.subjects.withheld(), *map(session.meta.get, ("erased", "boilerplate"))]
    if (digest := msgspec.json.encode(basis).decode()) != session.meta.get("subject_basis"):
        session.meta.put("subject_basis", digest)
        session.view.delete("stories", story=stored)
        rows = _counted(view, ids).join(_described(view, ids, leaders, hidden), on="story")
        constants = {"voices": 0.0, "worth": 0.0, "bursts": False, "kind": SUBJECT}
        constants |= {"family": _FAMILY}
        session.view.insert(
            "stories", rows.with_columns(**{k: pl.lit(v) for k, v in constants.items()})
        )
    elif touched:
        session.view.update("stories", _counted(view, sorted(touched.intersection(ids))))
    _relabel(view, ids)


def _counted(view: View, ids: list[int]) -> pl.DataFrame:
    """One that is the main subject of no post has the dates of none."""
    from topictide.view import naming

    parts = {part: id for id in ids for part in view.chains_of(id)}
    rows = (
        pl.DataFrame({"story": ids}, {"story": pl.Int64})
        .join(naming.extents("story", view.story_slots("posts", ids)), on="story", how="left")
        .join(view.session.tables.authors(parts), on="story", how="left")
    )
    return rows.cast(pl.Int64).fill_null(0)


def _described(
    view: View, ids: list[int], leaders: dict[int, int], hidden: set[int]
) -> pl.DataFrame:
    """Name each subject by what its passages have, and the others' have not."""
    from topictide.store.samples import Opening
    from topictide.view import descriptions, naming
    from topictide.view.labels.broad import broad_name
    from topictide.view.labels.choice import spellings_of
    from topictide.view.labels.reading import weighed
    from topictide.view.labels.samples import CHARACTERS, samples

    session = view.session
    session.view.delete("typical_passages")
    rows = {
        id: (id, f"Subject {id - SUBJECTS}", "", list[str](), list[str](), list[str](), "{}")
        for id in ids
    }
    if passages := session.subjects.passages(leaders, hidden):
        described = descriptions.describe_again(session, passages, in_contrast=True)
        terms = pl.DataFrame(described.terms, ["term", "weight", "slot", "story"], orient="row")
        keywords = weighed(naming.pooled(terms, "story"), "story") if len(terms) else {}
        posts, owners = passages.posts, [id for _, id in passages.rows]
        drawn = samples(
            (id, Opening(id, 0, author, text[:CHARACTERS]))
            for id, author, text in zip(owners, posts.authors, posts.full_texts, strict=True)
        )
        found = dict(
            zip(
                zip(owners, posts.ids, strict=True),
                zip(posts.keys, posts.full_texts, strict=True),
                strict=True,
            )
        )
        typical = []
        for words, headline, _, examples, *_, id in described.words:
            name = broad_name(drawn.get(id), keywords.get(id, []))
            if name.label and id in rows:
                rows[id] = (
                    id,
                    name.label,
                    headline,
                    name.extras,
                    sorted(name.stems),
                    msgspec.json.decode(words),
                    spellings_of(drawn.get(id), keywords.get(id, [])),
                )
                own = msgspec.json.decode(examples)[:_TYPICAL]
                typical += [(id, rank, *found[id, post]) for rank, post in enumerate(own)]
        if typical:
            columns = ["story", "rank", "post", "text"]
            session.view.insert("typical_passages", pl.DataFrame(typical, columns, orient="row"))
    return pl.DataFrame([*rows.values()], _WORDS, orient="row")


def _relabel(view: View, ids: list[int]) -> None:
    """A subject gives way to a story of its name, so that a label means one thing."""
    tables, given = view.session.tables, view.grouping.given_names
    rows = view.facts("label name extras posts", ids).sort(
        -pl.col("posts"), "name", "extras", "story"
    )
    choices = {
        id: [name, *(f"{name}, {extra}" for extra in extras), f"{name} (S{id - SUBJECTS})"]
        for id, name, extras in rows["story", "name", "extras"].rows()
    }
    families = [family(label) for own in choices.values() for label in own]
    rivals = tables.read("stories", "label", family=families)["label"]
    taken, labels = {label.casefold() for label in (*rivals, *given.values())}, {}
    for id, own in choices.items():
        labels[id] = given.get(id) or next((x for x in own if x.casefold() not in taken), own[-1])
        taken.add(labels[id].casefold())
    new = {id: labels[id] for id, label in rows["story", "label"].rows() if label != labels[id]}
    view.session.view.update("stories", pl.DataFrame({"story": [*new], "label": [*new.values()]}))
