"""`topictide leaders`."""

import sys

import click

import topictide


@click.command("leaders")
@click.argument("run")
@click.option("--story", metavar="ID|LABEL", required=True, help="The story.")
@click.option(
    "--by",
    metavar="FIELD",
    multiple=True,
    default=["author"],
    help="author, source or a kept field. Can be repeated.  [default: author]",
)
@click.option("--since", metavar="TIME", help="Pass over the story's earlier posts.")
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1, 10**9),
    default=30,
    help="How many to list.  [default: 30]",
)
@click.option("-o", "--out", metavar="FILE", help="Write all rows: .csv, .jsonl, .parquet or -.")
def command(
    run: str, story: str, by: tuple[str, ...], since: str | None, top: int, out: str | None
) -> None:
    """Say who took a story up first, and who followed.

    \b
    Example:
      topictide leaders news.tide --story 12 --by outlet
    """
    from topictide.cli.pages import analyst
    from topictide.cli.terminal import Terminal
    from topictide.results import export, leaders

    opened = topictide.open(run)
    with opened._view() as stories:
        found = stories.find(story)
        rows, title = leaders.table(stories, found, by, since), f"#{found} {stories.label(found)}"
    if out is None:
        analyst.leaders(Terminal(), title, rows, top)
    else:
        export.write([rows], opened._destination(sys.stdout.buffer if out == "-" else out))
