"""`topictide run`."""

from typing import Any

import click

import topictide
from topictide.cli.options import COMPUTE, INPUT, SETTINGS, complete_option, options


@click.command("run")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--out", metavar="RUN", required=True, help="The run file, such as news.tide.")
@complete_option
@options(SETTINGS, defaults=True)
@options(INPUT)
@options(COMPUTE)
def command(inputs: tuple[str, ...], out: str, **given: Any) -> None:
    """Find the stories in files of posts.

    INPUT is a file, a folder, a zip, or - for standard input. Creates the run, or appends to it.
    Settings are stored when it is created: leave them out afterwards. If it is interrupted, give
    it again.

    \b
    Example:
      topictide run january.csv -o news.tide --slot 1d
      topictide run february.csv -o news.tide
    """
    from topictide.cli.progress import conclude, progress_bar

    with progress_bar() as listener:
        run = topictide.track(inputs, out, listener=listener, **given)
    conclude(run, listener.account)
