"""The command line. Commands import the library only when they run, so `--help` is quick."""

import atexit
import gc
import io
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

import click

from topictide.errors import TopictideError
from topictide.settings import SettingError
from topictide.wording import plain

# Each is a module here with a click command called `command`.
COMMANDS = (
    "app",
    "run",
    "watch",
    "read",
    "show",
    "trends",
    "summarize",
    "export",
    "report",
    "rename",
    "label",
    "edit",
    "erase",
    "predict",
    "sample",
    "validate",
    "leaders",
    "methods",
    "rebuild",
    "refresh",
    "check",
    "evaluate",
    "previews",
    "sentiment",
)
_OBJECTS_PER_COLLECTION = 50_000
_INTERRUPTED = 130  # what shells expect after Ctrl-C
_OLD_PROCESSOR = "Missing required CPU features"  # how polars warns that it is about to crash


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:  # The reader has had enough, as `head` does: not a failure.
            _discard_output()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="topictide", message="%(package)s %(version)s")
def program() -> None:
    """Find and follow the stories in a stream of timestamped text.

    \b
    Example:
      topictide run posts.csv -o news.tide
      topictide show news.tide --search flood
    """


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"Warning: {plain(record.getMessage())}", file=sys.stderr)


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Run one command, and turn whatever stops it into one line and an exit status."""
    # Our matrix products are pinned to one thread, and idle ones spin while NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # The libraries' objects are many and lasting, so searching them for garbage is wasted time,
    # during a command and again at its exit.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    atexit.register(gc.freeze)
    logger, handler = logging.getLogger("topictide"), _Warnings(logging.WARNING)
    logger.addHandler(handler)
    warnings.filterwarnings("error", _OLD_PROCESSOR, RuntimeWarning)
    try:
        sys.exit(program.main(args, "topictide", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(2)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "topictide"
        _fail(f"{error.format_message()} (see `{command} --help`)", 2)
    except (TopictideError, click.ClickException) as error:
        _fail(str(error), 2 if isinstance(error, SettingError) else 1)
    except OSError as error:
        _discard_output()
        _fail(f"{error.filename or 'the output'}: {error.strerror or error}", 1)
    except MemoryError:
        _fail("out of memory; try fewer --workers, or fewer --topics", 1)
    except RuntimeWarning as warning:
        if not str(warning).startswith(_OLD_PROCESSOR):
            raise
        _fail("this processor is too old for the usual polars: pip install 'polars[rtcompat]'", 1)
    except (click.Abort, KeyboardInterrupt):
        _fail("interrupted; give the same command again to finish", _INTERRUPTED)
    finally:
        logger.removeHandler(handler)


def _fail(message: str, status: int) -> NoReturn:
    print(f"Error: {plain(message)}", file=sys.stderr)
    sys.exit(status)


def _discard_output() -> None:
    """Python flushes stdout once more as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
