"""`topictide watch`."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from threading import Event
from typing import Any

import click

import topictide
from topictide.cli.options import COMPUTE, INPUT, SETTINGS, options
from topictide.errors import TopictideError
from topictide.wording import counted

_LIVE_SETTINGS = {name: option for name, option in SETTINGS.items() if name != "hindsight"}
_LIVE_SETTINGS["slot"] = ("LENGTH", "Length of a time slot. Here auto is 15m, or 1h for feeds.")


@click.command("watch")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("-o", "--out", metavar="RUN", required=True, help="The run file, such as live.tide.")
@click.option(
    "--match",
    metavar="TERM",
    multiple=True,
    help="Keep only posts with this word or phrase. Can be repeated.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one event a line, for alerts.")
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1, 10**9),
    default=5,
    help="How many stories a slot's page lists.  [default: 5]",
)
@click.option(
    "--interval",
    metavar="SECONDS",
    type=click.FloatRange(0.01, 86_400),
    default=300,
    help="The time between polls of feeds.  [default: 300]",
)
@options(_LIVE_SETTINGS, defaults=True)
@options(INPUT)
@options(COMPUTE)
def command(
    sources: tuple[str, ...],
    out: str,
    match: tuple[str, ...],
    as_json: bool,
    top: int,
    interval: float,
    **given: Any,
) -> None:
    """Follow a live stream, and print each slot's stories as it closes.

    SOURCE is - for standard input, a file that grows, a Jetstream URL, or the URLs of RSS or Atom
    feeds (for which --grace defaults to 1h). Stop with Ctrl-C; the same command resumes.

    \b
    Example:
      topictide watch posts.jsonl -o live.tide --match flood --match levee
      topictide watch https://example.org/news.rss -o news.tide --json
    """
    stop = Event()
    with _stopping_on_signals(stop):
        from topictide.cli.compiling import compile_notice
        from topictide.cli.live_output import LiveOutput
        from topictide.cli.progress import conclude
        from topictide.pipeline.watch import watch

        output = LiveOutput(out, None if as_json else top)
        with compile_notice(output.messages):
            account, left_out = watch(
                out, sources, given, output, stop, match=match, interval=interval
            )
    if match:
        output.messages.say(f"Left out by --match: {counted(left_out, 'record')}.")
    if account.late:
        output.messages.say(f"Came late, and count in stories: {counted(account.late, 'post')}.")
    if (path := Path(out).expanduser()).exists() and path.stat().st_size:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            conclude(topictide.open(out), account)
    elif account.skipped and not left_out:
        raise TopictideError("no record is a usable post; check --text-field and --time-field")
    else:
        output.messages.say("No post came, so no run was made.")


@contextmanager
def _stopping_on_signals(stop: Event) -> Iterator[None]:
    """The first signal lets the work in hand finish. A second one doesn't wait."""

    def handle(number: int, frame: object) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    earlier = {number: signal.signal(number, handle) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
