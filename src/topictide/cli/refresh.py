"""`topictide refresh`."""

import click

import topictide
from topictide.cli.options import SUBJECTS, options


@click.command("refresh")
@click.argument("run")
@options(SUBJECTS)
def command(run: str, subjects: str | None, codebook: str | None) -> None:
    """Settle a run's stories and fit its subjects again, with all its posts in view.

    Appends do this whenever a run has grown by half. Names and edits carry over. It also finishes
    a command that was stopped, and brings a run of an earlier release up to date.

    \b
    Example:
      topictide refresh news.tide
      topictide refresh news.tide --subjects 20 --codebook codes.csv
    """
    from topictide.cli.progress import conclude, progress_bar

    with progress_bar() as listener:
        (opened := topictide.open(run)).refresh(subjects, codebook, listener=listener)
    conclude(opened, None)
