"""`topictide edit`."""

from typing import Any

import click

import topictide
from topictide.wording import command_line, counted, plain


@click.group("edit", subcommand_metavar="ACTION [ARGS]...")
@click.argument("run")
@click.pass_context
def command(context: click.Context, run: str) -> None:
    """Correct the stories, or define your own.

    An edit changes the stories in every view, applies to later posts too, and can be undone. The
    model's chains stay as they are. A STORY is an id or an exact label, also a subject's.

    \b
    Example:
      topictide edit news.tide merge 12 40
      topictide edit news.tide define Vaccines --query 'vaccin* OR jab'
      topictide export news.tide edits
    """
    context.obj = run


@command.command()
@click.argument("stories", metavar="STORY STORY...", nargs=-1, required=True)
@click.pass_obj
def merge(run: str, stories: tuple[str, ...]) -> None:
    """Make stories one, which keeps the first one's id."""
    _make(run, "merge", stories)


@command.command()
@click.argument("strands", metavar="STRAND...", nargs=-1, required=True)
@click.option("--query", help="Give a subject in place of strands: its posts that match leave it.")
@click.pass_obj
def split(run: str, strands: tuple[str, ...], query: str | None) -> None:
    """Take strands out of their stories, into a new one."""
    _make(run, "split", strands, query)


@command.command()
@click.argument("stories", metavar="STORY...", nargs=-1, required=True)
@click.pass_obj
def hide(run: str, stories: tuple[str, ...]) -> None:
    """Leave stories out of lists and pages."""
    _make(run, "hide", stories)


@command.command()
@click.argument("ids", metavar="POST_ID...", nargs=-1, required=True)
@click.pass_obj
def exclude(run: str, ids: tuple[str, ...]) -> None:
    """Take posts out of their stories."""
    _make(run, "exclude", ids)


@command.command()
@click.argument("ids", metavar="POST_ID...", nargs=-1, required=True)
@click.option("--to", metavar="STORY", required=True, help="The story that they belong in.")
@click.pass_obj
def move(run: str, ids: tuple[str, ...], to: str) -> None:
    """Put posts in another story."""
    _make(run, "move", ids, to)


@command.command()
@click.argument("label")
@click.argument("more", metavar="", nargs=-1)
@click.option(
    "--query", help='The posts that match: words, "a phrase", prefix*, AND, OR, NOT, ( ).'
)
@click.option(
    "--like", metavar="POST_ID...", multiple=True, help="The posts like these. Five are enough."
)
@click.pass_obj
def define(
    run: str, label: str, more: tuple[str, ...], query: str | None, like: tuple[str, ...]
) -> None:
    """Make a story from a query, example posts or both."""
    if more and not like:
        raise click.UsageError("Put a label or a query of several words in quotes.")
    _make(run, "define", label, query, like + more)


@command.command()
@click.argument("edit", required=False)
@click.pass_obj
def undo(run: str, edit: str | None) -> None:
    """Take back the edit with this number, or the latest."""
    undone = topictide.open(run).edit("undo", edit)
    click.echo(plain(f"Took back edit {undone.edit}: {undone.sentence}."))


def _make(path: str, action: str, *arguments: Any) -> None:
    change = (run := topictide.open(path)).edit(action, *arguments)
    click.echo(plain(f"Edit {change.edit}: {change.sentence}."))
    if action == "define":
        story = change.stories[0]
        posts = run.stories().filter(story=story)["posts"].sum()
        size = f"{counted(int(posts), 'post')}: {command_line('show', path, '--story', story)}"
        click.echo(plain(f"Story #{story} has {size if posts else 'no posts yet.'}"))
    if change.suggested:
        click.echo(plain(f"These terms would widen it, with OR: {', '.join(change.suggested)}."))
    click.echo(plain(f"To take it back: {command_line('edit', path, 'undo', change.edit)}"))
