"""`topictide sample`."""

from typing import Any

import click

import topictide
from topictide.cli.options import story_or_subject, subject_option
from topictide.wording import command_line, counted, plain


@click.command("sample")
@click.argument("run")
@click.option("--story", metavar="ID|LABEL", help="The story to validate.")
@subject_option
@click.option("-o", "--out", metavar="SHEET", required=True, help="A new .csv or .xlsx file.")
@click.option("--size", metavar="N", default="200", help="Posts to draw.  [default: 200]")
def command(run: str, story: str | None, subject: str | None, out: str, size: Any) -> None:
    """Draw posts to code, for a story's accuracy.

    The sheet mixes the story's posts with its near misses and the rest, and does not say which is
    which. The run remembers the draw.

    \b
    Example:
      topictide sample news.tide --story 12 -o sheet.xlsx
    """
    opened = topictide.open(run)
    sheet = opened.sample(story_or_subject(opened, story, subject), size, out)
    click.echo(plain(f"Wrote {counted(len(sheet), 'post')} to {out}."))
    click.echo("Under fits, write yes if a post is on the story's subject, and no if it is not.")
    click.echo("A second coder fills a column fits2.")
    click.echo(plain(f"Then: {command_line('validate', run, out)}"))
