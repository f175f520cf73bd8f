"""`Run`, the public object, and the two functions that return one.

What only some methods need is imported in them, so that a command that reads starts quickly.
"""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self, Unpack

import polars as pl

from topictide.answers import Change, Header
from topictide.errors import TopictideError
from topictide.pipeline import edits, forks, outputs
from topictide.pipeline.options import ModelOptions, Options
from topictide.queries import history, tables
from topictide.queries.filters import Filters
from topictide.queries.stories import Stories
from topictide.queries.where import limited
from topictide.records import Account
from topictide.settings import LOCAL_ENDPOINT, Settings, checked, whole_number
from topictide.store.database import Database
from topictide.store.paths import as_path

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

    from topictide.pipeline.ingest import Listener
    from topictide.pipeline.previews import Tally
    from topictide.queries.dendrogram import Hierarchy
    from topictide.queries.predictions import Predictions

_Path = str | os.PathLike[str]
_Story = int | str  # its id or its exact label
_Fields = str | Iterable[str]
_Where = Mapping[str, Any] | Sequence[str] | None  # fields with their values, or FIELD=VALUE
_Subjects = str | int | Iterable[str | int] | None


class Run:
    """Posts, and the stories found in them. Get one from `topictide.track` or `topictide.open`.

    Each table is a method that returns a polars frame of what is stored at that moment.
    """

    def __init__(self, database: Database) -> None:
        self._open_database: Database | None = database
        self._predictions: Predictions | None = None
        with database.peeking() as session:
            self._settings = session.settings

    @property
    def settings(self) -> Settings:
        """The stored settings, as read-only attributes."""
        return self._settings

    def add(self, source: Any, **options: Unpack[Options]) -> Account:
        """Append posts and model them. Returns the counts of what became of the records."""
        from topictide.pipeline import ingest

        return ingest.add(self._database, source, options)

    def refresh(
        self,
        subjects: int | str | None = None,
        codebook: Any = None,
        *,
        listener: "Listener | None" = None,
    ) -> None:
        """Settle the stories and fit the subjects again now. Ids, names and edits carry over.

        A new number of `subjects`, or a new `codebook`, is stored with the settings.
        """
        from topictide.pipeline import ingest

        try:
            ingest.finish(self._database, {"subjects": subjects, "codebook": codebook}, listener)
        finally:
            with self._database.peeking() as session:
                self._settings = session.settings

    def rebuild(
        self,
        out: _Path | None = None,
        *,
        since: str | date | None = None,
        until: str | date | None = None,
        where: _Where = None,
        listener: "Listener | None" = None,
        **options: Unpack[ModelOptions],
    ) -> "Run":
        """Model the stored posts again as a new run, with the names, edits and validations.

        Settings that are left out stay as they are. Posts at or after `until` are left out.
        """
        from topictide.pipeline.rebuilding import rebuild

        given, new = {**options, "since": since, "until": until}, Database(out)
        keys = None
        if where:
            with self._view(where=where, in_full=False) as stories:
                keys = stories.only["post"]
        rebuild(self._database, new, given, listener, keys)
        return Run(new)

    def edit(self, action: str, *arguments: Any) -> Change:
        """Make an edit, with the arguments of the method that `action` names, and tell it."""
        edit = edits.make(self._database, action, *arguments)
        stories = [edit.made] if edit.made else edit.stories
        return Change(edit.edit, stories, history.sentence(edit), edit.suggested)

    def rename(self, chain: _Story, label: str) -> None:
        """Store your own name as the `label` of a chain and its story. An empty one removes it."""
        self.edit("rename", chain, label)

    def label(
        self,
        endpoint: str = LOCAL_ENDPOINT,
        *,
        model: str,
        top: int | str = 50,
        timeout: float = 120,
        again: bool = False,
        tell: Callable[[int, str, str | None], None] | None = None,
    ) -> pl.DataFrame:
        """Have a language model name the subjects and the `top` stories. This uses the network.

        Returns the `id` and `label` of each that it was asked about, and any `fault`.
        """
        from topictide.pipeline.labelling import write_labels

        top, rows = checked("top", top, partial(whole_number, low=0, high=10**9)), []
        with self._view() as stories:
            wanted = [*stories.table.sort("rank")["story"][:top], *stories.subjects()]
        for row in write_labels(self._database, wanted, endpoint, model, timeout, again=again):
            rows.append(row)
            if tell:
                tell(*row)
        return pl.DataFrame(
            rows, {"id": pl.Int64, "label": pl.String, "fault": pl.String}, orient="row"
        )

    def clear_labels(self) -> int:
        """Remove all labels that a language model wrote. Returns how many."""
        from topictide.pipeline.labelling import clear_labels

        return clear_labels(self._database)

    def merge(self, *stories: _Story) -> int:
        """Make these stories one, which has the first one's id. Returns that."""
        return self.edit("merge", stories).stories[0]

    def split(self, *strands: _Story, query: str | None = None) -> int:
        """Take these strands out of their stories, into a new one. Returns its id.

        With a `query`, give one subject: its posts that match become a new subject.
        """
        return self.edit("split", strands, query).stories[0]

    def hide(self, *stories: _Story) -> None:
        """Leave stories out of lists and pages. In tables they stay, marked `hidden`."""
        self.edit("hide", stories)

    def exclude(self, *ids: str) -> None:
        """Take these posts out of their stories."""
        self.edit("exclude", ids)

    def move(self, *ids: str, to: _Story) -> None:
        """Put these posts in another story."""
        self.edit("move", ids, to)

    def define(
        self, label: str, query: str | None = None, like: str | Iterable[str] | None = None
    ) -> int:
        """Make a story of the posts that match a query, or are like the posts with these ids.

        It may overlap other stories, and takes in later posts. Returns its id.
        """
        return self.edit("define", label, query, like).stories[0]

    def undo(self, edit: int | None = None) -> None:
        """Take back the edit with this number in `edits()`, or else the latest."""
        self.edit("undo", edit)

    def erase(
        self, *ids: str, author: str | Iterable[str] | None = None, search: str | None = None
    ) -> int:
        """Remove these posts, this author's and those that match, for good. Returns how many.

        Their reposts go with them. The other posts keep their stories.
        """
        from topictide.pipeline.erase_requests import erase

        return erase(self._database, ids, author, search)

    def predict(self, texts_or_source: Any, **options: Any) -> pl.DataFrame:
        """Give each text its `story`, `label`, `chain`, `strand`, `score` and `subject`.

        It takes texts, or a source and input options as `track` does. The run is not changed.
        """
        with self._view() as stories:
            pieces = self._predictor().of(stories, texts_or_source, options)
            return pl.concat(piece.drop("id", "text") for piece in pieces)

    def export_predictions(self, source: Any, out: _Path | BinaryIO, **options: Any) -> None:
        """Write what `predict` gives, with each input's `id` and `text`, a piece at a time."""
        from topictide.queries import export

        with self._view() as stories:
            export.write(self._predictor().of(stories, source, options), self._destination(out))

    def sample(self, story: _Story, size: int = 200, out: _Path | None = None) -> pl.DataFrame:
        """Draw posts in and outside a story. Fill in `fits`, and give the frame to `validate`."""
        from topictide.analysis.validation import steps

        return steps.sample(self._database, story, size, out)

    def validate(self, sheet: Any) -> pl.DataFrame:
        """Estimate a story's precision, recall and true size from a coded sheet or frame."""
        from topictide.analysis.validation import steps

        return steps.validate(self._database, sheet)

    def leaders(
        self, story: _Story, by: _Fields = "author", *, since: str | date | None = None
    ) -> pl.DataFrame:
        """One row per author, or value of another field, by when it took the story up."""
        from topictide.analysis import leaders

        with self._view() as stories:
            return leaders.table(stories, story, by, since)

    def methods(self) -> str:
        """A paragraph for a paper: the data, model, edits and validation, with references."""
        from topictide.analysis import methods

        with self._view() as stories:
            return methods.paragraph(stories)

    def trends(
        self,
        level: str = "subject",
        by: str | None = None,
        adjust: _Fields | None = None,
        unit: str | None = None,
        before: str | date | None = None,
        *,
        where: _Where = None,
    ) -> pl.DataFrame:
        """Test each subject's or story's change over time, at a date, or between groups.

        A row has a `contrast`, its `estimate` as a share of the posts, the 95% interval, `p` and
        `q`. Posts of one author, or of one value of `unit`, are not taken as independent.
        """
        options: dict[str, Any] = {"by": by, "adjust": adjust, "unit": unit, "before": before}
        return self.query("trends", level, where=where, **options)[1].table

    def search(self, query: str, *, level: str = "story") -> pl.DataFrame:
        """One row per story or subject with posts that match, the best first, with why."""
        from topictide.queries import search

        with self._view() as stories:
            return search.table(stories, query, level)

    def query(
        self, name: str, *given: Any, rank: str = "share", where: _Where = None, **more: Any
    ) -> tuple[Header, Any]:
        """Return the plain data behind one screen of `show`. Its shape may change."""
        from topictide.queries.pages import QUERIES

        if name == "trends":
            from topictide.analysis.trends import trends

            with self._view(where=where, in_full=False) as stories:
                return stories.header(), trends(stories, *given, **more)
        if name not in QUERIES:
            raise TopictideError(f"a query is one of {', '.join(QUERIES)}, not {name!r:.60}")
        with self._view(rank, where) as stories:
            return stories.header(), QUERIES[name](stories, *given, **more)

    def export(
        self,
        table: str | pl.DataFrame,
        out: _Path | BinaryIO,
        rank: str = "share",
        *,
        where: _Where = None,
        **options: Any,
    ) -> None:
        """Write a table by its name, or a frame, to a file or as CSV to a binary stream."""
        from topictide.queries import export

        if isinstance(table, pl.DataFrame):
            return export.write([table], self._destination(out))
        with self._view(
            rank, where, in_full=tables.needs_a_copy(table, where, options.get("level"))
        ) as stories:
            return export.export(stories, table, self._destination(out), **options)

    def fetch_previews(self, top: int = 10, rank: str = "share", retry: bool = False) -> "Tally":
        """Read the pages that each slot's `top` stories link to. This uses the network."""
        from topictide.pipeline.previews import add_previews
        from topictide.queries import snow

        with self._view(rank) as stories:
            links = snow.top_links(stories, top)
        return add_previews(self._database, links, retry=retry)

    def evaluate(
        self,
        *,
        topics: int | str | Iterable[int] | None = None,
        label_field: str | None = None,
        windows: int | str | None = None,
        stories: int | None = None,
    ) -> pl.DataFrame:
        """Measure the topics, chains and largest stories: one row per figure. Nothing changes."""
        from topictide.analysis.evaluate import evaluate

        return evaluate(self._database, topics, label_field, windows, stories)

    def report(
        self,
        out: _Path | None = None,
        *,
        title: str | None = None,
        by: str | Sequence[str] | None = None,
    ) -> Path:
        """Write one page for exploring the run, which needs no network. Returns its path.

        Without `out` it takes the run's name, with the ending `.html`. `by` names the fields by
        which the reader can split a story.
        """
        from topictide.web import report

        return report.write(self._database, out, title, by)

    def summarize(
        self,
        *,
        chain: int | str | None = None,
        slot: str | date | None = None,
        focus: _Subjects = None,
        without: _Subjects = None,
        model: _Path | None = None,
        top: int = 3,
    ) -> pl.DataFrame:
        """Tell a story's course, or brief on a slot: one row per paragraph, as in `summaries`.

        `focus` and `without` are words or chain ids. A briefing has `top` stories of each kind.
        """
        from topictide.analysis.summaries import paragraphs

        return paragraphs.summarize(
            self._database, chain, slot, focus=focus, without=without, model=model, top=top
        )

    def hierarchy(self, slots: Any, top: int | None = 10) -> "Hierarchy":
        """Cluster the `top` topics of one slot's window, or of several: leaves and a linkage."""
        from topictide.queries.dendrogram import hierarchy

        with self._database.reading() as session:
            return hierarchy(session, slots, top)

    def plot_timeline(
        self, top: int = 10, *, share: bool = False, stories: Iterable[_Story] | None = None
    ) -> "Figure":
        """Draw the volume of posts, and a lane for each of these or the `top` stories."""
        from topictide.analysis import plots

        with self._view() as view:
            view.require_times()
            return plots.timeline(view, top, share, stories)

    def plot_chain(
        self, id: _Story, terms: str | Iterable[str] | None = None, *, by: _Fields | None = None
    ) -> "Figure":
        """Draw a story's posts, split `by` fields, its top terms or these, and its sentiment."""
        from topictide.analysis import plots

        with self._view() as stories:
            stories.require_times()
            return plots.story(stories, id, terms, by)

    def plot_trends(self, trends: pl.DataFrame | None = None, top: int = 40) -> "Figure":
        """Draw the surest rows of a table from `trends`, or else of `trends()`, with intervals."""
        from topictide.analysis import plots

        return plots.trends(self.trends() if trends is None else trends, top)

    def plot_hierarchy(self, slots: Any, top: int | None = 10) -> "Figure":
        """Draw `hierarchy(slots, top)` as a dendrogram."""
        from topictide.analysis import plots

        return plots.dendrogram(self.hierarchy(slots, top))

    def posts(
        self,
        *,
        story: _Story | None = None,
        strand: int | None = None,
        since: str | date | None = None,
        until: str | date | None = None,
        search: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
        subject: _Story | None = None,
        where: _Where = None,
    ) -> pl.DataFrame:
        """One row per post that passes these filters, with its groups, then the kept fields.

        They are in time order. `limit` and `offset` give one page of them.
        """
        filters = Filters(story, strand, since, until, search, limit, offset, subject)
        return self._table("posts", filters, where)

    def subjects(self, *, where: _Where = None) -> pl.DataFrame:
        """One row per broad subject of the whole run, with its mean `share` of the posts."""
        return self._table("subjects", where=where)

    def post_subjects(self, *, where: _Where = None) -> pl.DataFrame:
        """One row per post and subject that it has a `share` of."""
        return self._table("post_subjects", where=where)

    def slots(self) -> pl.DataFrame:
        """One row per slot with posts."""
        return self._table("slots")

    def topics(self) -> pl.DataFrame:
        """One row per LDA topic of each slot's window."""
        return self._table("topics")

    def themes(self) -> pl.DataFrame:
        """One row per group of similar topics of each slot's window."""
        return self._table("themes")

    def chains(self) -> pl.DataFrame:
        """One row per chain, as the model recorded it."""
        return self._table("chains")

    def stories(self, *, where: _Where = None) -> pl.DataFrame:
        """One row per story: a chain with those that were merged into it, after your edits."""
        return self._table("stories", where=where)

    def strands(self, *, where: _Where = None) -> pl.DataFrame:
        """One row per strand: a tight group of posts on one specific thing within a story."""
        return self._table("strands", where=where)

    def timeline(
        self,
        *,
        by: _Fields | None = None,
        fill: bool = False,
        rank: str = "share",
        level: str = "chain",
        every: str | None = None,
        where: _Where = None,
    ) -> pl.DataFrame:
        """One row per chain, story, strand or subject in each slot, by `share` or `burst`.

        `by` splits the rows by sentiment, author or kept fields, and `fill` adds the rows with
        no posts. `every` counts by longer periods, such as `1mo`. Each adds 95% intervals.
        """
        from topictide.queries import breakdown

        with self._view(
            rank, where, in_full=tables.needs_a_copy("timeline", where, level)
        ) as stories:
            return pl.concat(breakdown.timeline(stories, level, by, fill, every))

    def terms(self) -> pl.DataFrame:
        """One row per top term of each chain in each slot."""
        return self._table("terms")

    def skipped(self) -> pl.DataFrame:
        """One row per input record that was not stored, with the reason."""
        return self._table("skipped")

    def previews(self) -> pl.DataFrame:
        """One row per linked page that `topictide previews` has tried."""
        return self._table("previews")

    def summaries(self) -> pl.DataFrame:
        """One row per paragraph that `summarize` has written."""
        return self._table("summaries")

    def edits(self) -> pl.DataFrame:
        """One row per edit in force, the oldest first."""
        return self._table("edits")

    def bic(self) -> pl.DataFrame:
        """One row per number of chains that a hindsight fit tried; none in other runs."""
        return self._table("bic")

    def close(self) -> None:
        """Let go of the run. One that is in memory is lost."""
        if self._open_database is not None:
            self._open_database.close()
        self._open_database = self._predictions = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<topictide.Run: {self._open_database or 'closed'}, slot {self.settings.slot}>"

    def _repr_html_(self) -> str | None:
        from topictide.web import report

        return None if self._open_database is None else report.summary(self._open_database)

    @property
    def _database(self) -> Database:
        forks.refuse_a_fork()
        if self._open_database is None:
            raise TopictideError("this run is closed; open it again with topictide.open(path)")
        return self._open_database

    def _table(
        self, name: str, filters: Filters | None = None, where: _Where = None
    ) -> pl.DataFrame:
        with self._view(where=where, in_full=tables.needs_a_copy(name, where)) as stories:
            return pl.concat(tables.batches(stories, name, filters))

    def _predictor(self) -> "Predictions":
        from topictide.queries.predictions import Predictions

        self._predictions = self._predictions or Predictions()
        return self._predictions

    def _view(
        self, rank: str = "share", where: _Where = None, *, in_full: bool = True
    ) -> AbstractContextManager[Stories]:
        return limited(self._database, rank, where, in_full=in_full)

    def _destination(self, out: _Path | BinaryIO) -> Path | BinaryIO:
        if isinstance(out, str | os.PathLike):
            return outputs.destination(out, self._database)
        return out


def track(
    source: Any,
    out: _Path | None = None,
    *,
    listener: "Listener | None" = None,
    **options: Unpack[Options],
) -> Run:
    """Find the stories in `source`: a path, several paths, a pandas or polars frame, or dicts.

    The run is stored at `out`, and appended to if it is there; without `out` it is in memory.
    The options are those of `topictide run`, with `_` for `-`.

    >>> run = topictide.track("posts.csv", "news.tide", slot="1d")  # doctest: +SKIP
    >>> run.stories().sort("posts", descending=True)  # doctest: +SKIP
    """
    from topictide.pipeline import ingest

    forks.refuse_a_fork()
    ingest.add(database := Database(out), source, options, listener)
    return Run(database)


def open(path: _Path) -> Run:
    """Open a stored run."""
    return Run(Database(as_path(path)))


def serve(path: _Path, port: int, ready: Callable[[str], None]) -> None:
    """Serve the app until Ctrl-C. `ready` is told its address."""
    from topictide.web import app

    app.serve(path, port, ready)
