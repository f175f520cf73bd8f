"""Inputs that the first release read otherwise. Run with its `src` on PYTHONPATH to record how."""

import json
from pathlib import Path

import msgspec

from tests.sources import records as r
from topictide.records import Post
from topictide.sources import InputOptions, read_posts

READINGS = Path(__file__).with_suffix(".json")
_CASES = Path(__file__).with_name("cases")
_FILES = ("jira.csv", "speeches.tsv", "zendesk.csv", "monitor-hit-sentence.csv")
_IMPORTED = r.BLUESKY_RECORD | {"createdAt": "2014-05-06T07:08:09Z"}
_VERSIONS = [r.ORIGINAL, r.ID]

# Each source, with its options.
INPUTS = {
    **{name: (_CASES / name, {}) for name in (*_FILES, "meta-mojibake.jsonl", "session-years.csv")},
    "keywords as ids": (_CASES / "wos-tab.txt", {"text_field": "AB", "time_field": "PY"}),
    "a link post": (_CASES / "crowdtangle.csv", {"time_field": "Post Created"}),
    "a status": ([r.TOOT], {}),
    "an imported post": ([r.VIEW | {"record": _IMPORTED}], {}),
    "an edit": ([{"id": r.ID, "text": "Boats", "edit_history_tweet_ids": _VERSIONS}], {}),
    "a long post": (
        [{"id": r.ID, "created_at": r.ISO, "text": "Boa…", "note_post": {"text": "Boats"}}],
        {},
    ),
}

if __name__ == "__main__":
    readings = {
        name: [
            {key: value for key, value in msgspec.structs.asdict(post).items() if key != "source"}
            for post in read_posts(source, InputOptions(**options))
            if isinstance(post, Post)
        ]
        for name, (source, options) in INPUTS.items()
    }
    READINGS.write_text(json.dumps(readings) + "\n")
