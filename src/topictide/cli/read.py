"""`topictide read`."""

import sys
from typing import Any

import click

from topictide.cli.options import INPUT, SETTINGS, options
from topictide.errors import TopictideError
from topictide.settings import Settings
from topictide.wording import counted, plain

_SKIPS_SHOWN = 10


@click.command("read")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@options(INPUT)
@options({name: SETTINGS[name] for name in ("timezone", "passages")}, defaults=True)
def command(
    inputs: tuple[str, ...], timezone: str | None, passages: bool | None, **given: Any
) -> None:
    """Print posts as they are understood, as JSON lines.

    INPUT is a file, a folder, a zip, or - for standard input. Stores nothing.
    Use it to check a new file before `run`.

    \b
    Example:
      topictide read posts.csv --text-field body | head -3
    """
    from topictide.cli.json_output import write_line
    from topictide.pipeline.passages import in_passages
    from topictide.records import UNDATED, Skipped, advice_on
    from topictide.slots import to_datetime
    from topictide.sources import NOT_A_POST, InputOptions, read_posts

    settings = Settings().updated({"timezone": timezone, "passages": passages})
    zone, advice = settings.timezone, ""
    posts = skipped = faults = 0
    reading, source = InputOptions(**given, timezone=zone), ""
    reading.notes.most_named = None
    for record in in_passages(read_posts(inputs, reading), settings):
        if source != (source := record.source):
            for line in reading.notes.take_chosen():
                _say(line)
        if isinstance(record, Skipped):
            skipped += 1
            advice = advice or advice_on(record.reason)
            faults += (is_fault := not record.reason.startswith(NOT_A_POST))
            # A stream's notices must not crowd out the records that are broken.
            if (faults if is_fault else skipped - faults) <= _SKIPS_SHOWN:
                _say(f"Skipped {record.source}, row {record.row}: {record.reason}")
            continue
        posts += 1
        row = {
            "id": record.id,
            "time": None if record.time == UNDATED else to_datetime(record.time, zone).isoformat(),
            "text": record.full_text,
            "hashtags": record.hashtags,
            "links": record.links,
            "images": record.images,
            "author": record.author,
            "repost_of": record.repost_of,
        }
        for name, value in (record.fields or {}).items():
            row[f"kept_{name}" if name in row else name] = value
        write_line(row)
    sys.stdout.flush()
    if faults and not posts:
        raise TopictideError(f"no record is a usable post{advice}")
    _say(
        f"Read {counted(posts + skipped, 'record')}: {counted(posts, 'post')}, {skipped:,} skipped."
    )


def _say(message: str) -> None:
    click.echo(plain(message), err=True)
