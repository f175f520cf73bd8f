"""What `run` and `rebuild` print as they work, and when they end."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from topictide.cli.compiling import compile_notice
from topictide.cli.pages import front, subjects
from topictide.cli.terminal import Terminal
from topictide.pipeline.ingest import Listener, Records
from topictide.records import Account
from topictide.run import Run
from topictide.settings import Settings
from topictide.wording import command_line, counted

_RECORDS_PER_UPDATE = 1_000
_TOP_STORIES = 5


class Bar(Listener):
    account: Account | None = None

    def __init__(self, progress: Progress, messages: Terminal) -> None:
        self._progress, self._messages = progress, messages
        self._task = progress.add_task("Reading", total=None, count="")
        self._embedding = progress.add_task("Embedding", total=None, count="", visible=False)

    def reading(self, records: Records) -> Records:
        for count, record in enumerate(records, 1):
            if count % _RECORDS_PER_UPDATE == 0:
                self._progress.update(self._task, count=counted(count, "record"))
            yield record

    def chose(self, line: str) -> None:
        self._messages.say(line)

    def created(self, settings: Settings) -> None:
        self._messages.say(f"Settings: {settings}")

    def changed(self, line: str) -> None:
        self._messages.say(f"{line[0].upper()}{line[1:]}.", "yellow")

    def modelling(self, done: int, total: int) -> None:
        count = f"{done:,} of {counted(total, 'post')}"
        self._progress.update(
            self._task, description="Modelling", completed=done, total=total, count=count
        )

    def embedding(self, done: int, total: int) -> None:
        count = f"{done:,} of {counted(total, 'text')} so far"
        self._progress.update(
            self._embedding, visible=True, completed=done, total=total, count=count
        )

    def refreshing(self) -> None:
        self._progress.update(self._task, description="Finding subjects and names")

    def finished(self, account: Account) -> None:
        """The command prints a fuller account."""
        self.account = account


@contextmanager
def progress_bar() -> Iterator[Bar]:
    messages = Terminal(stderr=True)
    progress = Progress(
        TextColumn("{task.description}"),
        BarColumn(),
        TextColumn("{task.fields[count]}"),
        TimeElapsedColumn(),
        console=messages,
        transient=True,
        redirect_stdout=False,
    )
    # Even a disabled bar prints an empty line, in some releases of rich.
    with progress if messages.is_interactive else nullcontext(), compile_notice(messages):
        yield Bar(progress, messages)


def conclude(run: Run, account: Account | None) -> None:
    """Print what became of the records, the top stories, and what to try next."""
    messages = Terminal(stderr=True)
    header, overview = run.query("overview", _TOP_STORIES, with_latest=False)
    if account is not None:
        _account_for(messages, account, Path(header.name))
    if overview.subjects_lead:
        largest = overview.subjects[: 2 * _TOP_STORIES]
        subjects.listing(Terminal(), header, largest, len(overview.subjects), None, [])
    front.top_stories(Terminal(), header, overview)
    messages.say()
    messages.say(f"Next: {command_line('show', header.name)}")


def _account_for(messages: Terminal, account: Account, path: Path) -> None:
    messages.say(
        f"Read {counted(account.read, 'record')}: {account.stored:,} stored, "
        f"{account.already_stored:,} already stored, {account.skipped:,} skipped."
    )
    if account.skipped:
        messages.say(f"To see why: {command_line('export', path, 'skipped')}")
    if account.erased:
        messages.say(f"Erased {counted(account.erased, 'stored post')}, deleted at the source.")
