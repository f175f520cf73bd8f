"""Fetch the start of a web page from an untrusted link."""

import asyncio
import socket
import zlib
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from typing import NamedTuple

import httpx

from topictide.pipeline.previews.addresses import is_public
from topictide.sources.live import web

MAX_BYTES = 1_000_000
MAX_REDIRECTS = 5
MAX_SECONDS = 10.0  # for all hops of a link together
_HTML = ("text/html", "application/xhtml+xml")
_HEADERS = {
    "User-Agent": f"{web.USER_AGENT} (link preview)",
    "Accept": ", ".join(_HTML),
    "Accept-Encoding": web.ENCODINGS,
}


class Unreadable(Exception):
    """Why a link has no preview."""


class Network(NamedTuple):
    resolve: Callable[[str], Awaitable[list[str]]]
    transport: httpx.AsyncBaseTransport


class Page(NamedTuple):
    url: str  # after redirects
    content: bytes | None  # None if the link is itself an image
    charset: str | None


def internet() -> Network:
    # A bare transport has no proxies, cookies or redirects. Requests name an address, not a host,
    # so a connection kept alive could be used for another host than its certificate's.
    limits = httpx.Limits(max_keepalive_connections=0)
    return Network(_resolve, httpx.AsyncHTTPTransport(limits=limits))


async def _resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


async def page(link: str, network: Network) -> Page:
    """Return the page, or raise `Unreadable`."""
    try:
        async with asyncio.timeout(MAX_SECONDS):
            return await _follow(httpx.URL(link), network)
    except TimeoutError:
        raise Unreadable(f"took over {MAX_SECONDS:g} seconds") from None
    except socket.gaierror:
        raise Unreadable("unknown host") from None
    except (httpx.InvalidURL, ValueError):
        raise Unreadable("not a valid link") from None
    except (httpx.HTTPError, OSError, zlib.error) as error:
        raise Unreadable(f"could not be read: {str(error) or type(error).__name__}"[:200]) from None


async def _follow(url: httpx.URL, network: Network) -> Page:
    for _ in range(MAX_REDIRECTS + 1):
        async with aclosing(await _get(url, network)) as response:
            if not response.has_redirect_location:
                return Page(str(url), await _html(response), response.charset_encoding)
            url = url.join(response.headers["Location"])
    raise Unreadable(f"over {MAX_REDIRECTS} redirects")


async def _get(url: httpx.URL, network: Network) -> httpx.Response:
    """Connect to the very address that was checked: a second look-up could give another."""
    if url.scheme not in ("http", "https"):
        raise Unreadable("refused: not http or https")
    if not url.raw_host or not 0 <= (url.port or 0) < 2**16:
        raise Unreadable("not a valid link")
    host = url.raw_host.decode("ascii")
    addresses = await network.resolve(host)
    if not addresses or not all(map(is_public, addresses)):
        raise Unreadable("refused: not a public address")

    async def get_from(address: str) -> httpx.Response:
        request = httpx.Request(
            "GET",
            url.copy_with(host=address, userinfo=b""),
            headers=_HEADERS | {"Host": url.netloc.decode("ascii")},
            extensions={"sni_hostname": host},
        )
        return await network.transport.handle_async_request(request)

    for address in addresses[:-1]:
        with suppress(httpx.ConnectError):
            return await get_from(address)
    return await get_from(addresses[-1])


async def _html(response: httpx.Response) -> bytes | None:
    """Return the first `MAX_BYTES`, which hold a page's head."""
    if not response.is_success:
        raise Unreadable(f"HTTP {response.status_code}")
    kind = response.headers.get("Content-Type", _HTML[0]).lower()
    if kind.startswith("image/"):
        return None
    if not kind.startswith(_HTML):
        raise Unreadable("not an HTML page")
    body = web.Body(response.headers, MAX_BYTES)
    async for chunk in response.aiter_raw():
        body.add(chunk)
        if body.is_cut:
            break
    return body.unpacked()
