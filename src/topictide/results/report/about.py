"""Where a page's figures come from."""

import platform
from collections import Counter
from importlib.metadata import version
from typing import Any

from topictide.records import kind_of_reason
from topictide.results.stories import Stories


def about(stories: Stories) -> dict[str, Any]:
    session = stories.session
    # A reason's details may quote the input.
    skipped = Counter(
        kind_of_reason(reason)
        for piece in session.tables.batches("skipped")
        for reason in piece["reason"]
    )
    return {
        "settings": stories.settings.shown(),
        "hindsight": stories.settings.hindsight,
        "account": {"statuses": session.excerpts.statuses(), "skipped": skipped.most_common()},
        "bic": session.tables.read("bic").to_dicts(),
        "methods": "",
        "settings_in_words": [],
        "edits": [],
        "versions": {
            "topictide that made the run": session.meta.get("created_by"),
            "topictide that wrote this page": version("topictide"),
            "Python that wrote this page": platform.python_version(),
            "Run format": str(session.format),
            "Model": ", then ".join(str(model) for model, *_ in session.results.models()),
        },
    }
