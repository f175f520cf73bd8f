"""`topictide label`."""

import click

import topictide
from topictide.settings import LOCAL_ENDPOINT
from topictide.wording import counted, plain, tag


@click.command("label")
@click.argument("run")
@click.option(
    "--endpoint",
    metavar="URL",
    default=LOCAL_ENDPOINT,
    show_default=True,
    help="A server with the OpenAI chat protocol.",
)
@click.option("--model", metavar="NAME", help="The model, as that server calls it.")
@click.option(
    "--top",
    metavar="N",
    default="50",
    show_default=True,
    help="How many stories, besides all subjects.",
)
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=float,
    default=120,
    show_default=True,
    help="How long to wait for an answer.",
)
@click.option("--again", is_flag=True, help="Also ask about those that this model has named.")
@click.option("--clear", is_flag=True, help="Remove all labels that a model wrote.")
def command(
    run: str, endpoint: str, model: str | None, top: str, timeout: float, again: bool, clear: bool
) -> None:
    """Have a language model name the stories and subjects.

    This sends the keywords and twelve posts of each to the server, but no hidden, excluded or
    private post. A key is read from TOPICTIDE_API_KEY. Your own names stay.

    \b
    Example:
      topictide label news.tide --model llama3.2
      topictide label news.tide --endpoint http://localhost:8080/v1 --model local
    """
    if clear == (model is not None):
        raise click.UsageError("Give either --model or --clear.")
    if model is None:
        click.echo(f"Removed {counted(topictide.open(run).clear_labels(), 'label')}.", err=True)
        return

    def tell(id: int, label: str, fault: str | None) -> None:
        click.echo(plain(f"{tag(id)} {label}" + f" (unchanged: {fault})" * bool(fault)))

    rows = topictide.open(run).label(
        endpoint, model=model, top=top, timeout=timeout, again=again, tell=tell
    )
    written, left = rows["fault"].null_count(), rows["fault"].count()
    if left and not written:
        raise click.ClickException("no label was written; the extracted ones stay")
    more = f"; {left:,} stay as they were, and the same command asks for them again" * bool(left)
    click.echo(f"Wrote {counted(written, 'label')}{more}.", err=True)
