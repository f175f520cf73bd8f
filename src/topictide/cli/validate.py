"""`topictide validate`."""

import click

import topictide


@click.command("validate")
@click.argument("run")
@click.argument("sheet")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each story.")
def command(run: str, sheet: str, as_json: bool) -> None:
    """Estimate a story's accuracy from a coded sheet.

    SHEET is one from `topictide sample`, coded with yes and no, 1 and 0, or x for yes. Gives
    precision, recall and a corrected number of posts, which are stored with the story.

    \b
    Example:
      topictide validate news.tide sheet.xlsx
    """
    from topictide.cli.json_output import write_line
    from topictide.cli.pages import analyst
    from topictide.cli.terminal import Terminal

    for row in topictide.open(run).validate(sheet).to_dicts():
        if as_json:
            write_line(row)
        else:
            analyst.estimates(Terminal(), row)
