"""`topictide show`."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import click

import topictide
from topictide.answers import Header, Row
from topictide.cli.options import where_option
from topictide.errors import TopictideError
from topictide.records import RANKINGS


@click.command("show")
@click.argument("run")
@click.option("--slot", metavar="TIME", help="The stories of the slot that holds this time.")
@click.option("--story", metavar="ID|LABEL", help="The course and strands of one story.")
@click.option("--subject", metavar="ID|LABEL", help="The share, posts and stories of one subject.")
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
@where_option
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
    subject: str | None,
    where: tuple[str, ...],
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

    Without an option: the top stories of the whole run, then those of its latest slot. A run
    without events is led by its subjects.

    \b
    Example:
      topictide show news.tide
      topictide show news.tide --slot 2014-08-04 --rank burst
      topictide show news.tide --since 2014 --until 2015
      topictide show news.tide --search ebola
    """
    if sum(choice is not None for choice in (slot, chain, story, subject, strand, search)) > 1:
        raise click.UsageError(
            "Give only one of --slot, --story, --subject, --chain, --strand and --search."
        )
    is_bounded = since is not None or until is not None
    if is_bounded and slot is not None:
        raise click.UsageError("Give either --slot, or --since and --until.")
    if by and strand is not None:
        raise click.UsageError("--by goes with stories, not with --strand.")

    from topictide.cli.pages import analyst, course, front, layout, overview, subjects
    from topictide.cli.terminal import Terminal

    opened = topictide.open(run)
    ask = partial(opened.query, rank=rank or "share", where=where)

    def changes() -> list[Row]:
        with suppress(TopictideError):  # All posts may have one time.
            return [] if is_bounded else opened.trends(where=where).to_dicts()
        return []

    wanted, times = story if chain is None else chain, dict[str, Any](since=since, until=until)
    draw: Callable[[Terminal, Header, Any], object]
    if by:
        header, answer = ask(
            "breakdown", by, top, story=wanted, subject=subject, search=search, slot=slot, **times
        )
        draw = partial(analyst.breakdown, name=" / ".join(dict.fromkeys(by)), top=top)
    elif search is not None:
        header, answer = ask("search", search, top, **times)
        draw = partial(course.search_page, query=search, top=top)
    elif subject is not None:
        header, answer = ask("subject", subject, top, **times)
        draw = partial(subjects.page, changes=changes())
    elif wanted is not None:
        header, answer = ask("story", wanted, top, **times)
        draw = partial(course.story_page, top=top)
    elif strand is not None:
        header, answer = ask("strand", strand, **times)
        draw = partial(course.strand_page, top=top)
    elif slot is not None:
        header, answer = ask("slot", slot, top, as_news=rank is None)
        draw = partial(front.slot_stories, rank=rank)
    else:
        header, answer = ask("overview", top, as_news=rank is None, **times)
        draw = partial(overview.page, rank=rank, changes=changes() if answer.subjects_lead else [])
    layout.run_heading(out := Terminal(), header)
    draw(out, header, answer)
