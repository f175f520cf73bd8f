"""`topictide rebuild`."""

from typing import Any

import click

import topictide
from topictide.cli.options import COMPUTE, SETTINGS, complete_option, options, where_option


@click.command("rebuild")
@click.argument("run")
@click.option("-o", "--out", metavar="NEW", required=True, help="The new run file.")
@click.option("--since", metavar="TIME", help="Leave out posts before this time.")
@click.option("--until", metavar="TIME", help="Leave out posts at or after this time.")
@where_option
@complete_option
@options(SETTINGS)
@options(COMPUTE)
def command(run: str, out: str, **given: Any) -> None:
    """Model a run's posts again, as a new run.

    RUN stays as it is. Its names, edits, validations and omitted settings carry over.

    \b
    Example:
      topictide rebuild news.tide -o august.tide --slot 1d --since 2014-08 --until 2014-09
    """
    from topictide.cli.progress import conclude, progress_bar

    with progress_bar() as listener:
        rebuilt = topictide.open(run).rebuild(out, listener=listener, **given)
    conclude(rebuilt, listener.account)
