"""`topictide summarize`."""

import click

import topictide
from topictide.cli.options import subject_option


@click.command("summarize")
@click.argument("run")
@click.option("--story", metavar="ID|LABEL", help="Tell the course of one story.")
@subject_option
@click.option("--chain", metavar="ID", type=int, help="That of the story which holds this chain.")
@click.option("--slot", metavar="TIME", help="Brief on the slot that holds this time.")
@click.option(
    "--focus", metavar="WORD|ID", multiple=True, help="Words or stories to dwell on, with commas."
)
@click.option(
    "--without",
    metavar="WORD|ID",
    multiple=True,
    help="Words or stories to leave out, with commas.",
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
    story: str | None,
    subject: str | None,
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
      topictide summarize news.tide --story 291
      topictide summarize news.tide --story 291 --focus vaccine,trial --without dallas
      topictide summarize news.tide --slot 2014-08-04
    """
    if sum(choice is not None for choice in (story, subject, chain, slot)) != 1:
        raise click.UsageError(
            "Give either --chain ID or --slot TIME, or --story or --subject in place of --chain."
        )

    from topictide.cli.pages import summary
    from topictide.cli.terminal import Terminal

    opened, wanted = topictide.open(run), story if chain is None else chain
    if subject is not None:
        wanted = opened.query("subject_id", subject)[1]
    rows = opened.summarize(
        chain=wanted, slot=slot, focus=focus, without=without, model=model, top=top
    ).to_dicts()
    header, (rows, about) = opened.query("paragraphs", rows, slot)
    if wanted is None:
        summary.briefing(Terminal(), header, about, rows)
    else:
        summary.course(Terminal(), header, opened.query("story", wanted, 0)[1].story, rows)
