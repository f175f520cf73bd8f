"""Real samples of each platform, against readings that were made without this package."""

import datetime as dt
import json
from pathlib import Path

import pytest

from topictide.records import Post

SHARED = Path(__file__).parents[3] / "shared"
EXPECTED = SHARED / "formats" / "expected.json"
SAMPLES = json.loads(EXPECTED.read_text("utf-8"))["samples"] if EXPECTED.exists() else {}

pytestmark = pytest.mark.skipif(not SAMPLES, reason="needs the samples")


def summary(post):
    text = " ".join(post.full_text.split())
    return {
        "id": post.id,
        "time": f"{dt.datetime.fromtimestamp(post.time // 10**6, dt.UTC):%Y-%m-%dT%H:%M:%SZ}",
        "hashtags": list(post.hashtags),
        "repost_of": post.repost_of,
        "text_start": text[:80],
        "text_end": text[-40:],
        "text_length": len(text),
    }


@pytest.mark.parametrize("name", [name for name in SAMPLES if "posts" in SAMPLES[name]])
def test_a_sample_reads_as_expected(read, name):
    expected = SAMPLES[name]
    items = read(EXPECTED.parent / name)
    posts = [item for item in items if isinstance(item, Post)]
    reasons = [item.reason for item in items if not isinstance(item, Post)]
    counts = {
        "posts": len(posts),
        "non_posts": sum(reason.startswith("not a post") for reason in reasons),
        "malformed_lines": sum(not reason.startswith("not a post") for reason in reasons),
        "distinct_ids": len({post.id for post in posts}),
        "reposts": sum(post.repost_of is not None for post in posts),
        "empty_text": sum(not post.full_text.strip() for post in posts),
    }
    assert counts == {key: expected[key] for key in counts}
    if not posts:
        return
    longest = max(posts, key=lambda post: summary(post)["text_length"])
    pairs = [*zip(posts, expected["first"], strict=False), (longest, expected["longest"])]
    for post, reading in pairs:
        actual = summary(post)
        reading = reading | {"id": reading.get("uri", reading["id"])}
        time = min(
            filter(None, (reading.get("observed_time"), reading["time"])), default=actual["time"]
        )
        assert actual == {key: reading.get(key) for key in actual} | {"time": time}


@pytest.mark.parametrize(
    ("name", "account"),
    [
        ("uk_election_2015_raw.json.gz", "20,000 records: 19,988 stored, 12 already stored, 0 "),
        ("airline_raw.csv.gz", "14,640 records: 14,485 stored"),
    ],
)
def test_raw_files_run_with_no_option(cli, name, account):
    outcome = cli("run", SHARED / "corpora" / name, "-o", "raw.tide")
    assert outcome.status == 0
    assert account in outcome.err
