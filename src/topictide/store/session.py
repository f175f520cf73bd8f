"""An open run file. Its connection never leaves this package."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from topictide.settings import Settings
from topictide.store import formats, integrity
from topictide.store.draws import Draws
from topictide.store.edits import Edits
from topictide.store.erased import Erased
from topictide.store.evaluation import Evaluation
from topictide.store.excerpts import Excerpts
from topictide.store.ingest import Ingest
from topictide.store.inputs import Inputs
from topictide.store.late import Late
from topictide.store.meta import Meta
from topictide.store.names import Names
from topictide.store.overlay import Overlay
from topictide.store.posts import Posts
from topictide.store.previews import Previews
from topictide.store.removal import Removal
from topictide.store.results import Results
from topictide.store.summaries import Summaries
from topictide.store.tables import Tables
from topictide.store.texts import Texts

if TYPE_CHECKING:
    from topictide.store.tracker import Tracker

_STORY_INDEXES = {
    "timeline": ["chain"],
    "assignments": ["chain", "strand"],
    "strand_timeline": ["chain", "strand"],
}


class Session:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self.meta = Meta(connection)
        self.ingest = Ingest(connection)
        self.erased = Erased(connection)
        self.removal = Removal(connection)
        self.late = Late(connection)
        self.inputs = Inputs(connection)
        self.posts = Posts(connection)
        self.results = Results(connection)
        self.tables = Tables(connection)
        self.names = Names(connection)
        self.edits = Edits(connection)
        self.overlay = Overlay(connection)
        self.draws = Draws(connection)
        self.texts = Texts(connection)
        self.excerpts = Excerpts(connection)
        self.evaluation = Evaluation(connection)
        self.previews = Previews(connection)
        self.summaries = Summaries(connection)

    @property
    def tracker(self) -> "Tracker":
        from topictide.store.tracker import Tracker  # It brings Numba, which readers don't need.

        return Tracker(self._connection)

    @property
    def settings(self) -> Settings:
        return self.meta.settings()

    @property
    def format(self) -> int:
        return formats.version(self._connection)

    def index_stories(self) -> None:
        """Make one story's past quick to find. Only a run that is read at every slot gains."""
        for table, levels in _STORY_INDEXES.items():
            for level in levels:
                self._connection.execute(
                    f"CREATE INDEX IF NOT EXISTS {table}_by_{level} ON {table} ({level}, slot)"
                )

    def findings(self) -> Iterator[str]:
        return integrity.findings(self._connection)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write all or nothing. An older file is migrated with the first write that succeeds.

        One that is inside another is a part of that.
        """
        if self._connection.in_transaction:
            yield
            return
        self._connection.execute("BEGIN IMMEDIATE")
        with self._connection:
            formats.migrate(self._connection)
            yield
