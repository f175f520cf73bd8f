"""`topictide rename`."""

import click

import topictide


@click.command("rename")
@click.argument("run")
@click.argument("chain", type=int)
@click.argument("label")
def command(run: str, chain: int, label: str) -> None:
    """Give a story your own name.

    The name takes the place of the chain's label in tables, reports and figures. An empty LABEL
    removes it.

    \b
    Example:
      topictide rename news.tide 12 "Ebola in West Africa"
    """
    topictide.open(run).rename(chain, label)
