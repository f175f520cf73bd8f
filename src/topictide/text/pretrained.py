"""Keep the libraries that load pretrained models from writing over a command's output."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

_LIBRARIES = ("transformers", "huggingface_hub", "sentence_transformers")
_ON_TERMINALS = {"disable": None, "leave": False}


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back the libraries' notes to model authors, and a line for every retry."""
    import_module("huggingface_hub.utils.logging")  # which sets its own level, the first time
    loggers = {log: log.level for log in map(logging.getLogger, _LIBRARIES)}
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    # A bar that is shown only on a terminal, where a download of gigabytes needs one.
    loading = import_module("transformers.utils.logging") if "transformers" in sys.modules else None
    hook = loading and loading.set_tqdm_hook(lambda bar, a, kw: bar(*a, **kw | _ON_TERMINALS))
    try:
        yield
    finally:
        if loading:
            loading.set_tqdm_hook(hook)
        for logger, level in loggers.items():
            logger.setLevel(level)
