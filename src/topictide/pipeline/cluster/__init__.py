"""Fit windows on a Dask cluster that the user has started. Dask is imported only on use."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from topictide.errors import TopictideError

if TYPE_CHECKING:
    from topictide.pipeline.cluster.windows import Cluster

__all__ = ["check", "connect"]


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    """Connect to the scheduler at `address`, having made sure that its workers can be used."""
    if find_spec("distributed") is None:
        raise TopictideError("--cluster needs Dask: pip install 'topictide[cluster]'")
    from topictide.pipeline.cluster.connection import Connection
    from topictide.pipeline.cluster.windows import Cluster

    with Connection(address) as connection:
        yield Cluster(connection)


def check(address: str) -> None:
    """Raise `TopictideError` within seconds if the cluster at `address` can't be used."""
    with connect(address):
        pass
