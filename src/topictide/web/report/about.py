"""Where a page's figures come from."""

import platform
from collections import Counter
from importlib.metadata import version
from typing import Any

from topictide.analysis import methods
from topictide.queries import history, validations
from topictide.queries.stories import Stories
from topictide.records import kind_of_reason
from topictide.wording import interval


def basics(stories: Stories) -> dict[str, Any]:
    """Return what any view may need."""
    checks = validations.latest(stories)
    return {
        "settings": stories.settings.shown(),
        "isUndated": stories.is_undated,
        "edits": [
            {"stories": change.stories, "sentence": change.sentence}
            for change in history.changes(stories, to_send_on=True)
        ],
        "written": {str(id): model for id, (_, model) in stories.grouping.written.items()},
        "withheld": len(stories.withheld),
        "hidden": sorted(stories.hidden),
        "checks": [_check(stories, row) for id, row in checks.items() if id not in stories.hidden],
    }


def about(stories: Stories) -> dict[str, Any]:
    session = stories.session
    # A reason's details may quote the input.
    skipped = Counter(
        kind_of_reason(reason)
        for piece in session.tables.batches("skipped")
        for reason in piece["reason"]
    )
    return {
        "hindsight": stories.settings.hindsight,
        "isSettled": stories.session.settled.extent() is not None,
        "account": {"statuses": session.excerpts.statuses(), "skipped": skipped.most_common()},
        "bic": session.tables.read("bic").to_dicts(),
        "methods": methods.paragraph(stories),
        "settings_in_words": methods.settings_in_words(stories),
        "versions": {
            "topictide that made the run": session.meta.get("created_by"),
            "topictide that wrote this page": version("topictide"),
            "Python that wrote this page": platform.python_version(),
            "Run format": str(session.format),
            "Model": ", then ".join(str(model) for model, *_ in session.results.models()),
        },
    }


def _check(stories: Stories, row: dict[str, Any]) -> dict[str, Any]:
    """A corrected count stands beside a story's own only while the story is as it was sampled."""
    estimate = None
    if row["is_current"] and (count := row["posts_estimate"]) is not None:
        estimate = f"about {count:,.0f} posts ({interval(row, 'posts_estimate', ',.0f')})"
    return {
        "story": row["story"],
        "sentence": validations.sentence(stories, row),
        "estimate": estimate,
    }
