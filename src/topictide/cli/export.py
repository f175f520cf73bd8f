"""`topictide export`."""

import logging
import sys
from pathlib import Path

import click

from topictide.errors import TopictideError
from topictide.records import TABLES


@click.command("export", epilog=f"Tables: {', '.join(TABLES)}.")
@click.argument("run")
@click.argument("table", metavar="TABLE", type=click.Choice(TABLES, case_sensitive=False))
@click.option("-o", "--out", metavar="FILE", help="A .csv, .jsonl or .parquet file.")
def command(run: str, table: str, out: str | None) -> None:
    """Write one of a run's tables: as CSV on stdout, or to a file.

    \b
    Example:
      topictide export news.tide chains
      topictide export news.tide posts -o posts.parquet
    """
    from topictide import export
    from topictide.store import meta, tables
    from topictide.store.database import Database

    with Database(run).reading() as connection:
        if meta.get(connection, "pending"):
            logging.getLogger("topictide").warning(f"{run}: some posts are not modelled yet")
        pieces = tables.batches(connection, table)
        if out is None or out == "-":
            export.write_csv(pieces, sys.stdout.buffer)
            return
        path = Path(out).expanduser()
        if path.exists() and path.samefile(Path(run).expanduser()):
            raise TopictideError(f"-o {out} is the run itself; give another name")
        export.write_file(pieces, path)
