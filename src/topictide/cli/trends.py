"""`topictide trends`."""

import sys
from typing import Any

import click

import topictide
from topictide.cli.options import where_option


@click.command("trends")
@click.argument("run")
@click.option(
    "--level",
    type=click.Choice(["subject", "story"], case_sensitive=False),
    default="subject",
    help="What a row is about.  [default: subject]",
)
@click.option("--by", metavar="FIELD", help="Compare the groups of this field, and not times.")
@click.option(
    "--before", metavar="TIME", help="Compare the posts from this time on with those before."
)
@click.option(
    "--adjust",
    metavar="FIELD",
    multiple=True,
    help="Hold a field, or time, fixed. Can be repeated.",
)
@click.option(
    "--unit",
    metavar="FIELD",
    help="Posts that share its value are not independent.  [default: author]",
)
@where_option
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1, 10**9),
    default=40,
    help="How many rows to list, the surest first.  [default: 40]",
)
@click.option("-o", "--out", metavar="FILE", help="Write all rows: .csv, .jsonl, .parquet or -.")
def command(run: str, top: int, out: str | None, **given: Any) -> None:
    """Test which subjects or stories rose or fell, and for whom.

    With --by and --before together, it asks whether a group changed more than the others did.

    \b
    Example:
      topictide trends speeches.tide
      topictide trends speeches.tide --by region --adjust time -o trends.csv
    """
    from topictide.cli.pages import trends
    from topictide.cli.terminal import Terminal

    opened = topictide.open(run)
    _, (rows, assumptions) = opened.query("trends", **given)
    if out is None:
        trends.page(Terminal(), rows, assumptions, top)
    else:
        opened.export(rows, sys.stdout.buffer if out == "-" else out)
