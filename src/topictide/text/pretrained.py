"""Keep the libraries that load pretrained models from writing over a command's output."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

_LIBRARIES = ("transformers", "huggingface_hub", "sentence_transformers")
_ON_TERMINALS = {"disable": None, "leave": False}


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back the libraries' notes to model authors, and a line for every retry."""
    from transformers.utils import logging as loading

    loggers = {log: log.level for log in map(logging.getLogger, _LIBRARIES)}
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    # A bar that is shown only on a terminal, where a download of gigabytes needs one.
    hook = loading.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | _ON_TERMINALS))
    try:
        yield
    finally:
        loading.set_tqdm_hook(hook)
        for logger, level in loggers.items():
            logger.setLevel(level)
