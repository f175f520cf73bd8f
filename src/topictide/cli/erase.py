"""`topictide erase`."""

import click

import topictide
from topictide.wording import counted, plain


@click.command("erase")
@click.argument("run")
@click.argument("ids", metavar="POST_ID...", nargs=-1)
@click.option(
    "--author",
    metavar="NAME",
    multiple=True,
    help="All posts by this author, later ones too. Can be repeated.",
)
@click.option("--search", metavar="QUERY", help="The posts that match this query.")
def command(run: str, ids: tuple[str, ...], author: tuple[str, ...], search: str | None) -> None:
    """Remove posts from a run, for good.

    It erases the posts that are named in any of these ways, and their reposts. Their text is then
    nowhere in RUN, and no later input brings it back. The other posts keep their stories.
    There is no undo: see what a query matches with `topictide export RUN posts --search QUERY`.

    \b
    Example:
      topictide erase news.tide 5012 5013
      topictide erase news.tide --author ferry_fan
    """
    count = topictide.open(run).erase(*ids, author=author, search=search)
    line = f"Erased {counted(count, 'post')} from {run}."
    if count:
        line += " Write again any report, export or sheet that was made before."
    click.echo(plain(line))
