import logging

import pytest

from topictide.pipeline import ingest
from topictide.settings import Settings
from topictide.store.database import Database


@pytest.fixture
def store(caplog):
    """What is read must also be fit to be stored."""
    caplog.set_level(logging.ERROR, "topictide")
    database = Database(None)
    ingest.create_empty(database, Settings(slot="1d"))

    def store(items, cursors=None):
        with database.writing() as session, session.transaction():
            session.ingest.store_records(items, None)
            session.meta.put("cursors", cursors)

    return store
