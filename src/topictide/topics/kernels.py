"""Compile kernels with Numba. Keep them where that is possible, and do without where it is not.

Numba refuses to define a cached function if it finds no folder to write to, and fails in the
middle of a call if the disk is full. Here the cache is a wish instead.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import caching

F = TypeVar("F", bound=Callable[..., Any])

# Arithmetic is as in NumPy, where a division by zero is no error to test for.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_KERNELS: list[Any] = []


def kernel(function: F) -> F:
    """Compile a function that is given all its arrays, and returns none.

    That halves the time to compile it, and it loads without Numba's library of array functions.
    """
    return _cached(function, _BareCache, _nrt=False)


def allocating_kernel(**options: Any) -> Callable[[F], F]:
    """Compile a function that makes arrays, and that few runs need."""
    return lambda function: _cached(function, _Cache, **options)


def inlined(function: F) -> F:
    """Mark a part of kernels, which Python does not call."""
    return cast(F, njit(inline="always")(function))


def are_compiled() -> bool:
    """Say if any kernel is loaded or kept. None is before the first run after an install."""
    with suppress(OSError):
        return any(each.signatures or each._cache._cache_file._load_index() for each in _KERNELS)
    return False


def _cached(function: F, kind: type["_Cache"], **options: Any) -> F:
    dispatcher: Any = njit(**_OPTIONS, **options)(function)
    dispatcher._cache = kind(function)
    _KERNELS.append(dispatcher)
    return dispatcher


class _ReadOnlyFolder(caching.InTreeCacheLocator):
    """The last resort. It holds the kernels if they were compiled when an image was built."""

    def ensure_cache_path(self) -> None:
        pass


class _Layout(caching.CompileResultCacheImpl):
    _locator_classes = [*caching.CompileResultCacheImpl._locator_classes, _ReadOnlyFolder]  # noqa: RUF012


class _Cache(caching.FunctionCache):
    _impl_class = _Layout

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # Numba watches only the kernel's own file, and would miss a change to a part beside it.
        self._cache_file._source_stamp = _digest(Path(function.__code__.co_filename).parent)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        self._prepare(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            _warn_once()

    def _prepare(self, target_context: Any) -> None:
        target_context.refresh()


class _BareCache(_Cache):
    def _prepare(self, target_context: Any) -> None:
        pass


@cache
def _digest(folder: Path) -> bytes:
    return blake2b(b"".join(file.read_bytes() for file in sorted(folder.glob("*.py")))).digest()


@cache
def _warn_once() -> None:
    logging.getLogger("topictide").warning(
        "compiled code can't be kept, so every start is slow; "
        "set NUMBA_CACHE_DIR to a folder that can be written to"
    )
