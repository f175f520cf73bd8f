"""`topictide sentiment train`."""

from pathlib import Path
from typing import Any

import click

from topictide.cli.options import INPUT, options
from topictide.cli.wording import command_line, counted, plain
from topictide.errors import TopictideError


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
    from topictide import export
    from topictide.enrich import labelled, naive_bayes, sentiment
    from topictide.sentiment_model import BUILT_IN, holds_other_data
    from topictide.sources import InputOptions, read_posts

    path = Path(out).expanduser()
    if any(path.resolve() == Path(name).resolve() for name in inputs):
        raise TopictideError(f"-o {out} is the input itself; give another name")
    if holds_other_data(path):
        raise TopictideError(f"-o {out} exists and is not a sentiment model; give another name")
    records = read_posts(inputs, InputOptions(**given, keep_field=(label_field,), undated=True))
    try:
        posts, left_out = labelled.collect(records, label_field)
    except TopictideError as error:
        raise TopictideError(str(error).replace("--keep-field", "--label-field")) from error
    training, held_out = labelled.split(posts)
    trained = sentiment.Classifier(naive_bayes.train(*training))
    ours, built_in = (
        labelled.recalls(held_out.labels, classifier.classify(held_out.texts))
        for classifier in (trained, sentiment.classifier(BUILT_IN))
    )
    with export.replacing(path) as file:
        file.write(naive_bayes.train(*posts).to_json().encode())

    click.echo(f"Recall on {counted(len(held_out.texts), 'held-out post')}")
    click.echo(f"{'':8}  trained  built-in")
    for name in ours:
        click.echo(f"{name:8}  {ours[name]:7.3f}  {built_in[name]:8.3f}")
    note = f" ({left_out:,} without a text or a label left out)" if left_out else ""
    use = command_line("run", "INPUT", "-o", "RUN", "--sentiment-model", out)
    click.echo(plain(f"Trained on {counted(len(posts.texts), 'post')}{note}. Use: {use}"), err=True)
