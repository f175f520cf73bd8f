"""Explain the wait while Numba compiles the kernels."""

from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event

from topictide.cli.terminal import Terminal

_NOTICE = "Compiling the model for this machine. The first run after an install takes longer."


class _CompileListener(event.Listener):
    """Numba calls it only for code that is not in its cache, one function at a time."""

    def __init__(self, messages: Terminal) -> None:
        self._messages, self._is_due = messages, messages.is_terminal

    def on_start(self, _: event.Event) -> None:
        if self._is_due:
            self._is_due = False
            self._messages.say(_NOTICE, "dim")

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def compile_notice(messages: Terminal) -> Iterator[None]:
    """Say it once, and only on a terminal: a log should not depend on the state of a cache."""
    with event.install_listener("numba:compile", _CompileListener(messages)):
        yield
