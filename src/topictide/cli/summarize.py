"""`topictide summarize`."""

import click


@click.command("summarize")
@click.argument("run")
@click.option("--chain", metavar="ID", type=int, help="Tell the course of one story.")
@click.option("--slot", metavar="TIME", help="Brief on the slot that holds this time.")
@click.option(
    "--focus", metavar="WORD|ID", multiple=True, help="Words or chains to dwell on, with commas."
)
@click.option(
    "--without", metavar="WORD|ID", multiple=True, help="Words or chains to leave out, with commas."
)
@click.option(
    "--model",
    metavar="NAME",
    help="Let a Hugging Face model or a folder write it, such as facebook/bart-large-cnn.",
)
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1, 10**9),
    default=3,
    help="How many stories of each kind a briefing has.  [default: 3]",
)
def command(
    run: str,
    chain: int | None,
    slot: str | None,
    focus: tuple[str, ...],
    without: tuple[str, ...],
    model: str | None,
    top: int,
) -> None:
    """Tell in sentences what happened in a story, or in a slot.

    Without --model the sentences are quoted from the posts. The summary is stored in the run,
    and the report shows it.

    \b
    Example:
      topictide summarize news.tide --chain 291
      topictide summarize news.tide --chain 291 --focus vaccine,trial --without dallas
      topictide summarize news.tide --slot 2014-08-04
    """
    if (chain is None) == (slot is None):
        raise click.UsageError("Give either --chain ID or --slot TIME.")

    from topictide.results.stories import Archive
    from topictide.cli.pages import summary
    from topictide.cli.terminal import Terminal
    from topictide.store.database import Database
    from topictide.results.summaries.paragraphs import summarize

    database = Database(run)
    rows = summarize(database, chain, slot, focus=focus, without=without, model=model, top=top)
    with database.reading() as connection:
        archive = Archive(connection, run)
    if chain is None:
        summary.briefing(Terminal(), archive, archive.place_of(slot), rows.to_dicts())
    else:
        summary.course(Terminal(), archive, chain, rows.to_dicts())
