"""`topictide export`."""

import logging
import sys
from contextlib import nullcontext

import click

from topictide.cli.options import rank_option
from topictide.records import TABLES

_CHOICES = (*TABLES, "snow")


@click.command("export", epilog=f"Tables: {', '.join(TABLES)}; snow is SNOW 2014's format.")
@click.argument("run")
@click.argument("table", metavar="TABLE", type=click.Choice(_CHOICES, case_sensitive=False))
@click.option("-o", "--out", metavar="FILE", help="A .csv, .jsonl or .parquet file.")
@click.option("--by", metavar="FIELD", help="Split timeline by sentiment, author or a kept field.")
@click.option("--fill", is_flag=True, help="Add to timeline the rows with no posts.")
@rank_option
def command(
    run: str, table: str, out: str | None, by: str | None, fill: bool, rank: str | None
) -> None:
    """Write one of a run's tables: as CSV on stdout, or to a file.

    \b
    Example:
      topictide export news.tide chains
      topictide export news.tide posts -o posts.parquet
      topictide export news.tide timeline --by author --fill
    """
    if rank and table not in ("timeline", "snow"):
        raise click.UsageError("--rank goes with the tables timeline and snow.")
    if (by is not None or fill) and table != "timeline":
        raise click.UsageError("--by and --fill go with the table timeline.")

    from topictide.results import export, snow, breakdown as split
    from topictide.store import meta, tables
    from topictide.store.database import Database

    database = Database(run)
    with database.reading() as connection:
        if meta.get(connection, "pending"):
            logging.getLogger("topictide").warning(f"{run}: some posts are not modelled yet")
        path = None if out is None or out == "-" else export.destination(out, database.path)
        if table == "snow":
            with nullcontext(sys.stdout.buffer) if path is None else export.replacing(path) as file:
                file.write(snow.submission(connection, rank or "share").encode())
            return
        pieces: export.Pieces = tables.batches(connection, table)
        if by is not None or fill or rank:
            pieces = [split.timeline(connection, by, fill, rank or "share")]
        if path is None:
            export.write_csv(pieces, sys.stdout.buffer)
        else:
            export.write_file(pieces, path)
