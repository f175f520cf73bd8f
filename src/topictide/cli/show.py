"""`topictide show`."""

import click

from topictide.cli.options import rank_option


@click.command("show")
@click.argument("run")
@click.option("--slot", metavar="TIME", help="The stories of the slot that holds this time.")
@click.option("--chain", metavar="ID", type=int, help="The course of one story.")
@click.option(
    "--search", metavar="WORD", help="The stories about a word, and the main one's course."
)
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1, 10**9),
    default=10,
    help="How many stories or episodes to list.  [default: 10]",
)
@rank_option
def command(
    run: str, slot: str | None, chain: int | None, search: str | None, top: int, rank: str | None
) -> None:
    """Read a run like a front page.

    Without an option: the top stories of the whole run, then those of its latest slot.

    \b
    Example:
      topictide show news.tide
      topictide show news.tide --slot 2014-08-04 --rank burst
      topictide show news.tide --search ebola
    """
    if sum(choice is not None for choice in (slot, chain, search)) > 1:
        raise click.UsageError("Give only one of --slot, --chain and --search.")

    from topictide.results.stories import Archive
    from topictide.cli.pages import course, front, layout
    from topictide.results.search import find
    from topictide.cli.terminal import Terminal
    from topictide.store.database import Database

    with Database(run).reading() as connection:
        archive = Archive(connection, run, rank or "share")
        found = [] if search is None else find(connection, archive, search)
    # Looked up first, so that a mistake prints nothing but its error.
    place = None if slot is None else archive.place_of(slot)
    story = None if chain is None else archive.story(chain)

    out = Terminal()
    layout.masthead(out, archive)
    if search is not None:
        course.search_page(out, archive, search, found, top)
    elif story is not None:
        course.story_page(out, archive, story, top)
    elif place is not None:
        front.slot_stories(out, archive, place, top)
    else:
        front.front_page(out, archive, top)
