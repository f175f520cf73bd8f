"""The live source's answers. Each reads only what one view shows."""

from collections.abc import Callable
from typing import Any

import msgspec

from topictide.queries.stories import Stories
from topictide.store.database import Database
from topictide.view.refresh import refresh
from topictide.web.app.answers import coding, corrections, counts, groups, posts, whole

ANSWERS: dict[str, Callable[..., Any]] = {
    function.__name__: function
    for function in (
        *(whole.core, whole.about, whole.leading, whole.listing, whole.front, whole.tree),
        *(groups.story, groups.parts, groups.strand, groups.subjects, groups.subject),
        *(counts.cuts, counts.count, counts.split, counts.search, counts.leaders, counts.tests),
        *(posts.posts, posts.reading, posts.values),
        *(corrections.forecast, corrections.edits, corrections.candidates),
        *(coding.samples, coding.sample, coding.results),
    )
}
SLOW = {"tests"}  # They read every post.
UNCACHED = {"core", "about", "samples", "sample", "results"}  # They change without the view.


def answer(database: Database, name: str, given: dict[str, Any]) -> bytes:
    """While a write is under way, the view is read as that found it: a copy would take too long."""
    with database.reading(is_fit=lambda session: session.view.exist()) as session:
        if session.is_copy:
            refresh(session)
        stories = Stories(session, database.path.name if database.path else "")
        return msgspec.json.encode(ANSWERS[name](stories, **given))
