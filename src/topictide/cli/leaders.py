"""`topictide leaders`."""

import sys

import click

import topictide
from topictide.cli.options import story_or_subject, subject_option
from topictide.wording import tag


@click.command("leaders")
@click.argument("run")
@click.option("--story", metavar="ID|LABEL", help="The story.")
@subject_option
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
    run: str,
    story: str | None,
    subject: str | None,
    by: tuple[str, ...],
    since: str | None,
    top: int,
    out: str | None,
) -> None:
    """Say who took a story up first, and who followed.

    \b
    Example:
      topictide leaders news.tide --story 12 --by outlet
    """
    from topictide.cli.pages import analyst
    from topictide.cli.terminal import Terminal

    opened = topictide.open(run)
    rows = opened.leaders(wanted := story_or_subject(opened, story, subject), by, since=since)
    if out is None:
        ((id, label),) = opened.query("labels", [wanted])[1].items()
        analyst.leaders(Terminal(), f"{tag(id)} {label}", rows, top)
    else:
        opened.export(rows, sys.stdout.buffer if out == "-" else out)
