"""`topictide sentiment train`."""

from typing import Any

import click

from topictide.cli.options import INPUT, options
from topictide.wording import command_line, counted, plain


@click.group("sentiment")
def command() -> None:
    """Train a model for --sentiment-model.

    \b
    Example:
      topictide sentiment train labelled.csv -o model.json
    """


@command.command("train")
@click.argument("inputs", metavar="FILE...", nargs=-1, required=True)
@click.option("-o", "--out", metavar="MODEL", required=True, help="Such as model.json.")
@click.option(
    "--label-field",
    metavar="NAME",
    default="label",
    help="Column or dotted path that says negative, neutral or positive.  [default: label]",
)
@options({name: INPUT[name] for name in ("text_field", "format", "encoding")})
def train(inputs: tuple[str, ...], out: str, label_field: str, **given: Any) -> None:
    """Train on labelled posts, and print the recall on a fifth that was held out.

    The model that is written is then trained on all of them.

    \b
    Example:
      topictide sentiment train labelled.csv -o model.json --label-field mood
      topictide run posts.csv -o news.tide --sentiment-model model.json
    """
    from topictide.pipeline import training

    done = training.train(inputs, out, label_field, given)
    click.echo(f"Recall on {counted(done.held_out, 'held-out post')}")
    click.echo(f"{'':8}  trained  built-in")
    for name, recall in done.recalls.items():
        click.echo(f"{name:8}  {recall:7.3f}  {done.built_in_recalls[name]:8.3f}")
    note = f" ({done.left_out:,} without a text or a label left out)" if done.left_out else ""
    use = command_line("run", "INPUT", "-o", "RUN", "--sentiment-model", out)
    click.echo(plain(f"Trained on {counted(done.posts, 'post')}{note}. Use: {use}"), err=True)
