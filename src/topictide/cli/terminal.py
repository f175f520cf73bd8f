"""Consoles that take all text literally."""

from rich.console import Console

from topictide.wording import plain


class Terminal(Console):
    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False)

    def say(self, text: str = "", style: str | None = None) -> None:
        """Print one line, unbroken, so that a command in it can be copied."""
        self.print(plain(text), style=style, soft_wrap=True)

    def on_broken_pipe(self) -> None:
        if not self.stderr:
            raise BrokenPipeError
        self.quiet = True  # Nobody hears the messages, but the work goes on.
