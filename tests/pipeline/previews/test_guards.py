"""Refusals. The resolver and the transport are fakes, so nothing is sent anywhere."""

import asyncio

import httpx
import pytest

from topictide.pipeline.previews import fetch
from topictide.pipeline.previews.addresses import is_public

PUBLIC = "11.22.33.44"


class FakeNetwork:
    def __init__(self, hosts, redirect=None):
        self.hosts, self.redirect, self.requests = hosts, redirect, []

    async def resolve(self, host):
        return self.hosts.pop(host, [host])

    def answer(self, request):
        self.requests.append(request)
        if ":" in request.url.host:
            raise httpx.ConnectError("no IPv6 here")
        if self.redirect:
            return httpx.Response(302, headers={"Location": self.redirect})
        return httpx.Response(200, stream=httpx.ByteStream(b"<title>Flood</title>"))

    def page(self, link):
        network = fetch.Network(self.resolve, httpx.MockTransport(self.answer))
        return asyncio.run(fetch.page(link, network))


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.7.7", "100.64.0.1"],
        *["0.0.0.0", "224.0.0.1", "255.255.255.255", "192.0.0.8", "::", "::1", "fe80::1%lo"],
        *["fc00::1", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1"],
        "2002:a00:1::1",
    ],
)
def test_a_host_with_any_inner_address_is_refused(address):
    network = FakeNetwork({"news.test": [PUBLIC, address]})
    with pytest.raises(fetch.Unreadable, match="not a public address"):
        network.page("http://news.test/")
    assert network.requests == []


@pytest.mark.parametrize("address", [PUBLIC, "2a00:1:2::3", f"64:ff9b::{PUBLIC}"])
def test_public_addresses(address):
    assert is_public(address)


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("http://inner.test/", "not a public address"),
        ("http://[::1]:8080/", "not a public address"),
        ("http://news.test@10.0.0.1/", "not a public address"),
        ("file:///notes.txt", "not http or https"),
        ("ftp://news.test/", "not http or https"),
        ("http://news.test:99999/", "not a valid link"),
        ("http://[oops/", "not a valid link"),
    ],
)
@pytest.mark.parametrize("redirected", [False, True])
def test_every_hop_is_checked(link, reason, redirected):
    network = FakeNetwork({"short.test": [PUBLIC], "inner.test": ["10.0.0.1"]}, redirect=link)
    with pytest.raises(fetch.Unreadable, match=reason):
        network.page("https://short.test/a" if redirected else link)
    assert len(network.requests) == redirected


def test_the_request_goes_to_the_address_that_was_checked():
    network = FakeNetwork({"news.test": ["2a00:1:2::3", PUBLIC]})
    assert b"Flood" in network.page("https://me:secret@news.test:8443/a?b").content
    request = network.requests[-1]
    assert str(request.url) == f"https://{PUBLIC}:8443/a?b"
    assert request.headers["Host"] == "news.test:8443"
    assert request.extensions["sni_hostname"] == "news.test"
    assert "Authorization" not in request.headers


def test_redirects_end():
    network = FakeNetwork({}, redirect="/again")
    with pytest.raises(fetch.Unreadable, match="redirects"):
        network.page(f"http://{PUBLIC}/")
    assert len(network.requests) == fetch.MAX_REDIRECTS + 1
