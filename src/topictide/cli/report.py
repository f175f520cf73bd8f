"""`topictide report`."""

import click

import topictide


@click.command("report")
@click.argument("run")
@click.option("-o", "--out", metavar="FILE", help="The page.  [default: RUN, ending in .html]")
@click.option("--title", metavar="TEXT", help="The page's heading.")
@click.option(
    "--by",
    metavar="FIELD",
    multiple=True,
    help="Let the reader split stories by a kept field, author, source or sentiment. May be "
    "repeated.  [default: author, if there are 2 to 30]",
)
def command(run: str, out: str | None, title: str | None, by: tuple[str, ...]) -> None:
    """Write one page for exploring a run.

    It opens from disk, with no server and no network, and is small enough to send by email.

    \b
    Example:
      topictide report news.tide -o news.html --title "Health news, 2014"
    """
    from topictide.cli.terminal import Terminal

    path = topictide.open(run).report(out, title=title, by=by or None)
    size = path.stat().st_size / 1e6
    Terminal(stderr=True).say(f"Wrote {path} ({size:.1f} MB). Open it in a browser.")
