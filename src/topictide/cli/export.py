"""`topictide export`."""

import sys

import click

import topictide
from topictide.cli.options import rank_option
from topictide.records import LEVELS, TABLES

_CHOICES = (*TABLES, "snow")


@click.command("export", epilog=f"Tables: {', '.join(TABLES)}; snow is SNOW 2014's format.")
@click.argument("run")
@click.argument("table", metavar="TABLE", type=click.Choice(_CHOICES, case_sensitive=False))
@click.option("-o", "--out", metavar="FILE", help="A .csv, .jsonl or .parquet file.")
@click.option("--by", metavar="FIELD", help="Split timeline by sentiment, author or a kept field.")
@click.option("--fill", is_flag=True, help="Add to timeline the rows with no posts.")
@click.option(
    "--level",
    type=click.Choice(LEVELS, case_sensitive=False),
    help="What a row of timeline is about.  [default: chain]",
)
@rank_option
def command(
    run: str,
    table: str,
    out: str | None,
    by: str | None,
    fill: bool,
    level: str | None,
    rank: str | None,
) -> None:
    """Write one of a run's tables: as CSV on stdout, or to a file.

    \b
    Example:
      topictide export news.tide stories
      topictide export news.tide posts -o posts.parquet
      topictide export news.tide timeline --by author --fill
    """
    if rank and table not in ("timeline", "snow"):
        raise click.UsageError("--rank goes with the tables timeline and snow.")
    if (by is not None or fill or level) and table != "timeline":
        raise click.UsageError("--by, --fill and --level go with the table timeline.")
    target = sys.stdout.buffer if out is None or out == "-" else out
    options = {"level": level or "chain", "by": by, "fill": fill}
    topictide.open(run)._export(table, target, rank or "share", **options)
