"""Keep compiled kernels where that is possible, and do without where it is not.

Numba refuses to define a cached function if it finds no folder to write to, and fails in the
middle of a call if the disk is full. Importing this makes `cache=True` a wish instead, for the
functions of this package only.
"""

import logging
from contextlib import suppress
from functools import cache
from typing import Any

from numba.core import caching
from numba.core.dispatcher import Dispatcher

_PACKAGE = __name__.partition(".")[0]
_enable_as_usual = Dispatcher.enable_caching


class _ReadOnlyFolder(caching.InTreeCacheLocator):
    """The last resort. It holds the kernels if they were compiled when an image was built."""

    def ensure_cache_path(self) -> None:
        pass


class _Layout(caching.CompileResultCacheImpl):
    _locator_classes = [*caching.CompileResultCacheImpl._locator_classes, _ReadOnlyFolder]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    _impl_class = _Layout

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            _warn_once()


@cache
def _warn_once() -> None:
    logging.getLogger(_PACKAGE).warning(
        "compiled code can't be kept, so every start is slow; "
        "set NUMBA_CACHE_DIR to a folder that can be written to"
    )


def _enable_caching(dispatcher: Any) -> None:
    if (dispatcher.py_func.__module__ or "").startswith(f"{_PACKAGE}."):
        dispatcher._cache = _Cache(dispatcher.py_func)
    else:
        _enable_as_usual(dispatcher)


Dispatcher.enable_caching = _enable_caching  # type: ignore[method-assign, assignment]
