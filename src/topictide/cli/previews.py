"""`topictide previews`."""

import click

import topictide
from topictide.cli.options import rank_option
from topictide.wording import command_line, counted, plain


@click.command("previews")
@click.argument("run")
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1, 10**9),
    default=10,
    help="How many stories of each slot.  [default: 10]",
)
@rank_option
@click.option("--retry", is_flag=True, help="Also read the links that failed before.")
def command(run: str, top: int, rank: str | None, retry: bool) -> None:
    """Read the title and image of the pages that the top stories link to.

    This uses the network. What it finds is stored in the run, so a page is read only once.

    \b
    Example:
      topictide previews news.tide
      topictide export news.tide previews
    """
    tally = topictide.open(run).fetch_previews(top, rank or "share", retry=retry)
    read = counted(tally.read, "page")
    message = f"Read {read}; {tally.failed:,} failed, {tally.cached:,} tried before."
    if tally.failed:
        message += f" For the reasons: {command_line('export', run, 'previews')}"
    click.echo(plain(message), err=True)
