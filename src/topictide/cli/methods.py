"""`topictide methods`."""

import click

import topictide
from topictide.wording import plain


@click.command("methods")
@click.argument("run")
def command(run: str) -> None:
    """Write a methods paragraph for a paper.

    It gives the data, model, settings, edits and validation of this run, with references.

    \b
    Example:
      topictide methods news.tide > methods.txt
    """
    for line in topictide.open(run).methods().split("\n"):
        click.echo(plain(line))
