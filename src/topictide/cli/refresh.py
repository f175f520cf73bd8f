"""`topictide refresh`."""

import click

import topictide


@click.command("refresh")
@click.argument("run")
def command(run: str) -> None:
    """Bring a run's stored stories up to date.

    Every write does this. Give it once for a run of an earlier release, which is slow to read
    until then, or to finish a command that was stopped.

    \b
    Example:
      topictide refresh news.tide
    """
    from topictide.cli.progress import conclude, progress_bar

    with progress_bar() as listener:
        (opened := topictide.open(run)).refresh(listener=listener)
    conclude(opened, None)
