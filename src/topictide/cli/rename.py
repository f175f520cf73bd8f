"""`topictide rename`."""

import click

import topictide


@click.command("rename")
@click.argument("run")
@click.argument("chain", metavar="STORY")
@click.argument("label")
def command(run: str, chain: str, label: str) -> None:
    """Give a story your own name.

    STORY is a chain's id, or a story's id or exact label. The name takes the place of that label
    in tables, reports and figures. An empty LABEL removes it, and `edit RUN undo` takes it back.

    \b
    Example:
      topictide rename news.tide 12 "Ebola in West Africa"
    """
    is_id = chain.isascii() and chain.isdigit() and len(chain) < 19
    topictide.open(run).rename(int(chain) if is_id else chain, label)
