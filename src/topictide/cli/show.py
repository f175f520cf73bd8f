"""`topictide show`."""

import click

import topictide
from topictide.records import RANKINGS


@click.command("show")
@click.argument("run")
@click.option("--slot", metavar="TIME", help="The stories of the slot that holds this time.")
@click.option("--story", metavar="ID|LABEL", help="The course and strands of one story.")
@click.option("--chain", metavar="ID", type=int, help="That of the story which holds this chain.")
@click.option("--strand", metavar="N", type=int, help="The course of one strand of a story.")
@click.option(
    "--search",
    metavar="QUERY",
    help='The stories with these words, the main one in full. Also "a b", a*, AND, OR, NOT, ( ).',
)
@click.option("--since", metavar="TIME", help="Only the slots from this time on.")
@click.option("--until", metavar="TIME", help="Only the slots that begin before this time.")
@click.option(
    "--by",
    metavar="FIELD",
    multiple=True,
    help="Split the stories' posts by sentiment, author or a kept field. Can be repeated.",
)
@click.option(
    "--top",
    metavar="N",
    type=click.IntRange(1, 10**9),
    default=10,
    help="How many stories, episodes or strands to list.  [default: 10]",
)
@click.option(
    "--rank",
    type=click.Choice(RANKINGS, case_sensitive=False),
    help="Order stories by their share of posts, or by their rise against their own past.  "
    "[default: as news, without routine]",
)
def command(
    run: str,
    slot: str | None,
    story: str | None,
    chain: int | None,
    strand: int | None,
    search: str | None,
    since: str | None,
    until: str | None,
    by: tuple[str, ...],
    top: int,
    rank: str | None,
) -> None:
    """Read a run like a front page.

    Without an option: the top stories of the whole run, then those of its latest slot.

    \b
    Example:
      topictide show news.tide
      topictide show news.tide --slot 2014-08-04 --rank burst
      topictide show news.tide --since 2014 --until 2015
      topictide show news.tide --search ebola
    """
    if sum(choice is not None for choice in (slot, chain, story, strand, search)) > 1:
        raise click.UsageError("Give only one of --slot, --story, --chain, --strand and --search.")
    is_bounded = since is not None or until is not None
    if is_bounded and slot is not None:
        raise click.UsageError("Give either --slot, or --since and --until.")
    if by and strand is not None:
        raise click.UsageError("--by goes with stories, not with --strand.")

    from topictide.cli.pages import analyst, course, front, layout
    from topictide.cli.terminal import Terminal
    from topictide.results.during import cut_to, stories_during
    from topictide.results.filters import times
    from topictide.results.search import find
    from topictide.results.strands import Strands

    with topictide.open(run)._view(rank or "share") as stories:
        # Looked up first, so that a mistake prints nothing but its error.
        place = None if slot is None else stories.place_of(slot)
        period = stories.overlapping(times(stories, since, until)) if is_bounded else None
        wanted = story if chain is None else chain
        ids = [] if wanted is None else [stories.find(wanted)]
        found = stories_during(stories, ids, period)[0] if ids else None
        part = None if strand is None else cut_to(stories, Strands(stories).strand(strand), period)
        when = period if place is None else (place, place)
        split = analyst.split(stories, by, found, search, when, top) if by else None

        out = Terminal()
        layout.masthead(out, stories)
        if split is not None:
            analyst.breakdown(out, stories, split, " / ".join(dict.fromkeys(by)), top)
        elif search is not None:
            course.search_page(out, stories, search, find(stories, search, period), top, period)
        elif found is not None:
            course.story_page(out, stories, found, top, period)
        elif part is not None:
            course.strand_page(out, stories, part, top)
        elif place is not None:
            front.slot_stories(out, stories, place, top, as_news=rank is None)
        elif period is not None:
            front.top_stories(out, stories, top, rank is None, period)
        else:
            front.front_page(out, stories, top, as_news=rank is None)
