"""What runs on a worker.

Calls and results travel as bytes. So the scheduler never opens them, and a worker that joined
after the first check can compare versions before it does.
"""

import asyncio
import importlib.metadata
import pickle
import time
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from threadpoolctl import ThreadpoolController

from topictide.errors import TopictideError

VERSION = importlib.metadata.version("topictide")
_ABANDONED_SECONDS = 3600

Packed = tuple[str, bytes]


class _Held(NamedTuple):
    objects: list[Any]
    last_used: float


_held: dict[str, _Held] = {}


class StateLost(Exception):
    """A worker no longer has what it was given to hold."""


def require_version(where: str, found: object, wanted: str) -> None:
    if found != wanted:
        has = f"topictide {found}" if isinstance(found, str) else "no topictide"
        raise TopictideError(
            f"{where} has {has}, and this machine has {wanted}: "
            "install the same version there and restart it"
        )


def pack(*values: Any) -> Packed:
    return VERSION, pickle.dumps(values, pickle.HIGHEST_PROTOCOL)


def unpack(result: bytes) -> Any:
    return pickle.loads(result)


def _opened(packed: Packed) -> Any:
    version, data = packed
    require_version("a worker", VERSION, version)
    return pickle.loads(data)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def compute(packed: Packed) -> bytes:
    """Make the call that `pack(function, *args)` describes."""
    function, *args = _opened(packed)
    # As in a local run. The limit is never lifted, since other threads may be fitting too.
    _thread_pools().limit(limits=1)
    return pickle.dumps(function(*args), pickle.HIGHEST_PROTOCOL)


async def hold(key: str, packed: Packed, dask_worker: Any) -> None:
    """Keep the packed objects in this process, and drop any that a killed client left."""
    objects = await asyncio.wrap_future(dask_worker.executor.submit(_opened, packed))
    now = time.monotonic()
    for old in [old for old, held in _held.items() if now - held.last_used > _ABANDONED_SECONDS]:
        del _held[old]
    _held[key] = _Held(objects, now)


async def call_held(key: str, packed: Packed, dask_worker: Any) -> bytes:
    """Call `pack(method, *args)` on each held object, on the worker's own threads."""
    if key not in _held:
        raise StateLost(key)
    held = _held[key] = _held[key]._replace(last_used=time.monotonic())
    method: Callable[..., Any]
    method, *args = _opened(packed)
    calls = (dask_worker.executor.submit(method, each, *args) for each in held.objects)
    results = await asyncio.gather(*map(asyncio.wrap_future, calls))
    return pickle.dumps(results, pickle.HIGHEST_PROTOCOL)


def release(key: str) -> None:
    _held.pop(key, None)
