"""What an edit would change, whom it could concern, and the edits so far."""

from typing import Any

import polars as pl

from topictide.answers import Row
from topictide.errors import TopictideError
from topictide.pipeline.foreseeing import foresee
from topictide.queries import history
from topictide.queries.stories import Stories
from topictide.records import SUBJECTS
from topictide.store.browsing import Selection
from topictide.store.session import Session
from topictide.view.grouping import edits_in_force
from topictide.web.app.answers.groups import called
from topictide.web.app.answers.shapes import cards
from topictide.wording import tag

_SHOWN = 6


def arguments_of(session: Session, action: str, given: dict[str, Any]) -> tuple[Any, ...]:
    """The page knows a post by its key, and an edit by its id."""
    posts = session.texts.names(given.get("posts") or [], session.settings.timezone)
    own = {
        "rename": ("story", "label"),
        "merge": ("stories",),
        "hide": ("stories",),
        "split": ("strands", "query"),
        "exclude": ("posts",),
        "move": ("posts", "story"),
        "define": ("label", "query", "posts"),
        "undo": ("edit",),
    }
    if action not in own:
        raise TopictideError(f"an edit is one of {', '.join(own)}")
    return tuple(posts if name == "posts" else given.get(name) for name in own[action])


def forecast(stories: Stories, /, action: str, **given: Any) -> Row:
    found = foresee(stories, action, *arguments_of(stories.session, action, given))
    known = stories.facts("label posts", [*found.changes, *found.overlaps]).rows_by_key(
        "story", unique=True
    )
    drawn = stories.session.browsing.page(Selection(keys=found.posts), "random", 0, _SHOWN)
    return {
        "changes": [
            {
                "tag": tag(id),
                "label": known[id][0],
                "before": known[id][1],
                "after": known[id][1] + gain,
            }
            for id, gain in found.changes.items()
        ],
        "made": found.made,
        "overlaps": [[known[id][0], posts] for id, posts in found.overlaps.items()][:_SHOWN],
        "suggested": found.edit.suggested,
        "total": len(found.posts),
        "posts": cards(stories, drawn),
    }


def candidates(stories: Stories, words: str = "", like: int | None = None) -> list[Row]:
    """Return the stories, or subjects, that have these words; or else those most like one."""
    rows = stories.shown(
        called(stories, words, stories.subjects() if (like or 0) > SUBJECTS else None)
    )
    rows = rows.filter(~pl.col("story").is_in([like or 0, *stories.defined]))
    own = stories.facts("keywords", [like or 0])["keywords"].explode().drop_nulls().to_list()
    shared = pl.col("keywords").list.set_intersection(pl.lit(own, pl.List(pl.String))).list.len()
    is_named = pl.col("label").str.to_lowercase().str.contains(words.lower().strip(), literal=True)
    best = rows.sort(is_named, shared, "posts", descending=True, maintain_order=True).head(_SHOWN)
    return [
        {"id": id, "tag": tag(id), "label": label, "posts": posts}
        for id, label, _, posts in best.rows()
    ]


def edits(stories: Stories) -> list[Row]:
    """The latest is first."""
    found = [edit for edit in edits_in_force(stories.session) if edit.edit > 0]
    ids = {
        edit.edit: [*map(stories.story_of, [edit.made] if edit.made else edit.stories)]
        for edit in found
    }
    labels = stories.labels([id for own in ids.values() for id in own])
    return [
        {"edit": edit.edit, "sentence": history.sentence(edit)}
        | {
            "about": [
                [id, labels[id], id in stories.hidden]
                for id in dict.fromkeys(ids[edit.edit])
                if id in labels
            ]
        }
        for edit in reversed(found)
    ]
