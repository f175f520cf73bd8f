"""Say which columns and dates are read, which the library logs below the level of warnings."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from topictide.cli.wording import plain


class _Choices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.INFO:
            print(plain(record.getMessage()), file=sys.stderr)


@contextmanager
def telling_choices() -> Iterator[None]:
    logger, handler = logging.getLogger("topictide"), _Choices()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
