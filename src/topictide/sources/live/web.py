"""What feeds, Jetstream and link previews share in asking a stranger's server."""

import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from importlib.metadata import version

from topictide.errors import TopictideError

USER_AGENT = f"topictide/{version('topictide')}"
ENCODINGS = "gzip, deflate"
_MOST_LAYERS = 3
_LONGEST_WAIT_SECONDS = 86_400


class Body:
    """Gathers an answer's raw chunks, and unpacks no more than `limit` bytes of them.

    httpx would unpack each chunk whole, however large it grows.
    """

    def __init__(self, headers: Mapping[str, str], limit: int) -> None:
        names = headers.get("content-encoding", "").lower().replace("x-gzip", "gzip").split(",")
        self._layers = [name for name in map(str.strip, names) if name in ("gzip", "deflate")]
        self._raw, self._limit = bytearray(), limit
        self.is_cut = False

    def add(self, chunk: bytes) -> None:
        self._raw += chunk
        self.is_cut = len(self._raw) > self._limit

    def unpacked(self) -> bytes:
        """Raises `zlib.error`."""
        if len(self._layers) > _MOST_LAYERS:
            raise zlib.error(f"compressed {len(self._layers)} times over")
        content = bytes(self._raw)
        for layer in reversed(self._layers):
            # Some servers send deflate without the header that it should have.
            is_bare = layer == "deflate" and int.from_bytes(content[:2]) % 31
            bits = -zlib.MAX_WBITS if is_bare else zlib.MAX_WBITS | 32
            content = zlib.decompressobj(bits).decompress(content, self._limit + 1)
            self.is_cut |= len(content) > self._limit
        return content[: self._limit]


def asked_to_wait(retry_after: str) -> float:
    """Return the seconds in a `Retry-After` header, up to a day, or 0."""
    seconds = 0.0
    with suppress(ValueError, OverflowError):
        if retry_after.strip().isdecimal():
            seconds = float(retry_after)
        else:
            moment = parsedate_to_datetime(retry_after)
            seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time()
    return min(max(seconds, 0), _LONGEST_WAIT_SECONDS)


def unusable_proxy(error: Exception, package: str) -> TopictideError:
    """The message leaves out the proxy's address, which may hold a password."""
    mend = (
        f"pip install {package}" if isinstance(error, ImportError) else "give http:// or socks5://"
    )
    kind = "SOCKS proxy" if isinstance(error, ImportError) else "proxy"
    return TopictideError(
        f"the {kind} in the environment can't be used: {mend}, "
        "or unset ALL_PROXY, HTTPS_PROXY and HTTP_PROXY"
    )
