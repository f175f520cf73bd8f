"""`topictide export`."""

import sys
from typing import Any

import click

import topictide
from topictide.cli.options import rank_option, where_option
from topictide.records import LEVELS, TABLES

_CHOICES = (*TABLES, "snow")


@click.command("export", epilog=f"Tables: {', '.join(TABLES)}; snow is SNOW 2014's format.")
@click.argument("run")
@click.argument("table", metavar="TABLE", type=click.Choice(_CHOICES, case_sensitive=False))
@click.option("-o", "--out", metavar="FILE", help="A .csv, .jsonl or .parquet file.")
@click.option("--story", metavar="ID|LABEL", multiple=True, help="Only this story's posts.")
@click.option(
    "--subject", metavar="ID|LABEL", multiple=True, help="Only those with this main subject."
)
@click.option("--strand", metavar="N", multiple=True, help="Only this strand's posts.")
@click.option("--since", metavar="TIME", help="Only the posts from this time on.")
@click.option("--until", metavar="TIME", help="Only the posts before this time.")
@click.option("--search", metavar="QUERY", help="Only the posts that match.")
@click.option("--limit", metavar="N", help="At most so many posts, in time order.")
@click.option("--offset", metavar="N", help="Pass over so many posts first.")
@click.option(
    "--by",
    metavar="FIELD",
    multiple=True,
    help="Split timeline by sentiment, author or a kept field. Can be repeated.",
)
@click.option(
    "--every", metavar="LENGTH", help="Count timeline by longer periods, such as 1mo or 1y."
)
@click.option("--fill", is_flag=True, help="Add to timeline the rows with no posts.")
@click.option(
    "--level",
    type=click.Choice(LEVELS, case_sensitive=False),
    help="What a row of timeline is about.  [default: chain]",
)
@where_option
@rank_option
def command(
    run: str,
    table: str,
    out: str | None,
    by: tuple[str, ...],
    fill: bool,
    level: str | None,
    rank: str | None,
    every: str | None,
    where: tuple[str, ...],
    **given: Any,
) -> None:
    """Write one of a run's tables: as CSV on stdout, or to a file.

    \b
    Example:
      topictide export news.tide stories
      topictide export news.tide posts --story 12 --since 2014-08 -o posts.parquet
      topictide export news.tide timeline --by author --fill
    """
    if rank and table not in ("timeline", "snow"):
        raise click.UsageError("--rank goes with the tables timeline and snow.")
    if (by or fill or level or every) and table != "timeline":
        raise click.UsageError("--by, --every, --fill and --level go with the table timeline.")
    filters = {name: value for name, value in given.items() if value not in (None, ())}
    if filters and table != "posts":
        raise click.UsageError(f"--{next(iter(filters))} goes with the table posts.")
    target = sys.stdout.buffer if out is None or out == "-" else out
    options: dict[str, Any] = {
        "level": level or "chain",
        "by": by,
        "fill": fill,
        "every": every,
        "where": where,
    }
    topictide.open(run).export(table, target, rank or "share", **options, **filters)
