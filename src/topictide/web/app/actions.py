"""What the page can change in a run."""

from collections.abc import Callable
from typing import Any

from topictide.analysis.validation import judging, steps
from topictide.pipeline import edits
from topictide.queries import history
from topictide.store.database import Database
from topictide.web.app.answers.corrections import arguments_of


def edit(database: Database, action: str, **given: Any) -> dict[str, Any]:
    with database.reading() as session:
        arguments = arguments_of(session, action, given)
    made = edits.make(database, action, *arguments)
    with database.peeking() as session:
        is_shown = session.view.are_current()
    return {
        "edit": made.edit,
        "made": made.made,
        "sentence": history.sentence(made),
        "isShown": is_shown,
    }


def draw(database: Database, story: int, size: Any) -> int:
    steps.sample(database, story, size)
    with database.peeking() as session:
        return max(session.draws.all())


ACTIONS: dict[str, Callable[..., Any]] = {"edit": edit, "draw": draw, "judge": judging.judge}


def is_slow(name: str, given: dict[str, Any]) -> bool:
    return name == "draw" or (given.get("action") == "define" and bool(given.get("posts")))


def act(database: Database, name: str, given: dict[str, Any]) -> Any:
    return ACTIONS[name](database, **given)
