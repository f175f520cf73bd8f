"""An open run file. Its connection never leaves this package."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from topictide.settings import Settings
from topictide.store import formats, integrity
from topictide.store.browsing import Browsing
from topictide.store.connecting import connect
from topictide.store.draws import Draws
from topictide.store.edits import Edits
from topictide.store.erased import Erased
from topictide.store.evaluation import Evaluation
from topictide.store.excerpts import Excerpts
from topictide.store.index import Index
from topictide.store.ingest import Ingest
from topictide.store.inputs import Inputs
from topictide.store.late import Late
from topictide.store.members import Members
from topictide.store.meta import Meta
from topictide.store.posts import Posts
from topictide.store.previews import Previews
from topictide.store.removal import Removal
from topictide.store.results import Results
from topictide.store.samples import Samples
from topictide.store.settled import Settled
from topictide.store.subjects import Subjects
from topictide.store.summaries import Summaries
from topictide.store.tables import Tables
from topictide.store.texts import Texts
from topictide.store.view import ViewTables
from topictide.store.written import WrittenLabels

if TYPE_CHECKING:
    from topictide.store.tracker import Tracker


class Session:
    def __init__(self, connection: sqlite3.Connection, format: int | None = None) -> None:
        """`format` is that of the file, if this is a private copy of it."""
        self.format, self.is_copy = format or formats.version(connection), format is not None
        self._connection = connection
        self.is_older = self.format < formats.FORMAT_VERSION
        self.meta = Meta(connection)
        self.ingest = Ingest(connection)
        self.erased = Erased(connection)
        self.removal = Removal(connection)
        self.late = Late(connection)
        self.inputs = Inputs(connection)
        self.posts = Posts(connection)
        self.results = Results(connection)
        self.settled = Settled(connection)
        self.subjects = Subjects(connection)
        self.tables = Tables(connection)
        self.edits = Edits(connection)
        self.view = ViewTables(connection)
        self.members = Members(connection)
        self.samples = Samples(connection)
        self.index = Index(connection)
        self.draws = Draws(connection)
        self.texts = Texts(connection)
        self.excerpts = Excerpts(connection)
        self.evaluation = Evaluation(connection)
        self.previews = Previews(connection)
        self.written = WrittenLabels(connection)
        self.browsing = Browsing(connection)
        self.summaries = Summaries(connection)

    @property
    def tracker(self) -> "Tracker":
        from topictide.store.tracker import Tracker  # It brings Numba, which readers don't need.

        return Tracker(self._connection)

    @property
    def settings(self) -> Settings:
        return self.meta.settings()

    def findings(self) -> Iterator[str]:
        return integrity.findings(self._connection)

    @contextmanager
    def copied(self) -> Iterator["Session"]:
        """Give a private copy, which may be written to."""
        with closing(connect("")) as connection:
            self._connection.backup(connection)
            yield Session(connection, self.format)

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
