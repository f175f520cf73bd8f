"""`topictide check`."""

from typing import Any

import click

from topictide.cli.options import COMPUTE, options
from topictide.errors import TopictideError
from topictide.wording import command_line, counted


@click.command("check")
@click.argument("run")
@click.option("--rescue", metavar="NEW", help="Make this new run from the posts that can be read.")
@options(COMPUTE)
def command(run: str, rescue: str | None, **given: Any) -> None:
    """Check a run for damage, and say what can be saved.

    RUN stays as it is. The exit status is 1 if it is damaged, unless --rescue makes a new one.

    \b
    Example:
      topictide check news.tide
      topictide check news.tide --rescue saved.tide
    """
    from topictide.cli.progress import conclude, progress_bar
    from topictide.cli.terminal import Terminal
    from topictide.pipeline import checking
    from topictide.run import open

    out, verdict = Terminal(), checking.check(run)
    posts = counted(verdict.readable, "post")
    if not verdict.findings:
        out.say(f"{run} is sound: {posts}, {verdict.late:,} of them late.")
        if verdict.unfinished:
            out.say("It is unfinished: give the command that was writing it again.")
    else:
        for finding in verdict.findings:
            out.say(f"- {finding}")
        lost = "" if verdict.stored is None else f" of {verdict.stored:,}"
        settings = "and so can" if verdict.has_settings else "but not"
        out.say(f"{posts}{lost} can be read, {settings} the settings.")
    if rescue is not None:
        with progress_bar() as listener:
            account = checking.rescue(run, rescue, given, listener)
        conclude(open(rescue), account)
    elif verdict.findings:
        save = command_line("check", run, "--rescue", "NEW")
        advice = f"or model those posts again with `{save}`"
        raise TopictideError(
            f"{run} is damaged; restore it from a copy, "
            + (advice if verdict.readable else "or make it again from its input")
        )
