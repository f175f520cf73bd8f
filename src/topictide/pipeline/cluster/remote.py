"""What runs on a worker.

Calls and results travel as bytes. So the scheduler never opens them, and a worker that joined
after the first check can compare versions before it does.
"""

import asyncio
import importlib.metadata
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from threadpoolctl import ThreadpoolController

from topictide.errors import TopictideError

VERSION = importlib.metadata.version("topictide")
_LOOK_SECONDS = 2

Packed = tuple[str, bytes]

_held: dict[str, list[Any]] = {}
_guards: set[asyncio.Task[None]] = set()  # The event loop does not keep its tasks alive.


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


async def hold(key: str, lease: str, packed: Packed, dask_worker: Any) -> None:
    """Keep the packed objects in this process, while the scheduler knows the task `lease`."""
    _held[key] = await asyncio.wrap_future(dask_worker.executor.submit(_opened, packed))
    guard = asyncio.create_task(_release_if_abandoned(key, lease, dask_worker.scheduler))
    _guards.add(guard)
    guard.add_done_callback(_guards.discard)


async def _release_if_abandoned(key: str, lease: str, scheduler: Any) -> None:
    with suppress(OSError):
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            if key not in _held or not (await scheduler.get_task_status(keys=[lease]))[lease]:
                break
    release(key)


async def call_held(key: str, packed: Packed, dask_worker: Any) -> bytes:
    """Call `pack(method, *args)` on each held object, on the worker's own threads."""
    if key not in _held:
        raise StateLost(key)
    held = _held[key]
    method: Callable[..., Any]
    method, *args = _opened(packed)
    calls = (dask_worker.executor.submit(method, each, *args) for each in held)
    results = await asyncio.gather(*map(asyncio.wrap_future, calls))
    return pickle.dumps(results, pickle.HIGHEST_PROTOCOL)


def release(key: str) -> None:
    _held.pop(key, None)
