"""The one exception that callers need to catch."""


class TopictideError(Exception):
    """Bad input or state. The message is one line: the cause, and what mends it."""
