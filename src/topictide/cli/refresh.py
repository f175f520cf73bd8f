"""`topictide refresh`."""

import click

import topictide


@click.command("refresh")
@click.argument("run")
def command(run: str) -> None:
    """Settle a run's stories again, with all its posts in view.

    Appends do this whenever a run has grown by half. Names and edits carry over. It also finishes
    a command that was stopped, and brings a run of an earlier release up to date.

    \b
    Example:
      topictide refresh news.tide
    """
    from topictide.cli.progress import conclude, progress_bar

    with progress_bar() as listener:
        (opened := topictide.open(run)).refresh(listener=listener)
    conclude(opened, None)
