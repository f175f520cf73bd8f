import json

import pytest

from tests.sources.first_release import INPUTS, READINGS
from topictide.records import Post
from topictide.store.database import Database

STORED = json.loads(READINGS.read_text())


@pytest.mark.parametrize("name", INPUTS)
def test_a_released_run_given_its_input_again_gains_only_what_it_had_lost(read, name):
    source, options = INPUTS[name]
    posts = read(source, **options)
    then = [Post(**post, source=posts[0].source) for post in STORED[name]]
    with Database(None).creating() as session:
        before = session.ingest.store_records(then, None)
        session._connection.execute("PRAGMA user_version = 1")
        with session.transaction():
            again = session.ingest.store_records(posts, None)
    assert before.stored > 0
    # Two sessions were read as months. A post with another time is another post.
    redated = 2 if name == "session-years.csv" else 0
    assert (before.stored + again.stored, again.skipped) == (len(posts) + redated, 0)
