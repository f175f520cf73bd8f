"""How the view's costly steps are shared out."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

# As `itertools.starmap`. The calls are pure, so other processes may make them.
# The first few may begin at once, before any result is asked for.
Starmap = Callable[[Callable[..., Any], Iterable[tuple[Any, ...]]], Iterator[Any]]
