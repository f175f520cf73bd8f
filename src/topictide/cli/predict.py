"""`topictide predict`."""

import sys
from pathlib import Path
from typing import Any

import click

import topictide
from topictide.cli.options import INPUT, options
from topictide.errors import TopictideError

_READING = {
    name: INPUT[name] for name in INPUT if not name.startswith(("time_", "keep_", "vector_"))
}


@click.command("predict")
@click.argument("run")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=Path)
@click.option("-o", "--out", metavar="FILE", help="A .csv, .jsonl or .parquet file.")
@options(_READING)
def command(run: str, inputs: tuple[Path, ...], out: str | None, **given: Any) -> None:
    """Give new texts their stories, without changing the run.

    INPUT is a file, a folder, or - for standard input. Its posts need no time. Writes a row for
    each, as CSV on stdout or to a file. A text that fits no story gets empty cells.

    \b
    Example:
      topictide predict news.tide today.csv -o stories.csv
    """
    existing = [path for path in inputs if path.exists()]
    if out and (path := Path(out).expanduser()).exists() and any(map(path.samefile, existing)):
        raise TopictideError(f"-o {out} is an input; give another name")
    target = sys.stdout.buffer if out is None or out == "-" else out
    topictide.open(run).export_predictions(inputs, target, **given)
