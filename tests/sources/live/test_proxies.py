"""A proxy in the environment that can't be used gets one line."""

import os
import socket
import sys
from importlib.util import find_spec

import pytest


@pytest.mark.parametrize("scheme", ["http", "ws"])
@pytest.mark.parametrize(
    ("proxy", "mend"), [("socks5", "pip install"), ("gopher", "give http:// or socks5://")]
)
def test_an_unusable_proxy(cli, monkeypatch, scheme, proxy, mend):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setitem(sys.modules, "socksio", None)
    if (scheme, proxy) == ("ws", "socks5") and find_spec("python_socks"):
        pytest.skip("python-socks is installed")
    with socket.create_server(("127.0.0.1", 0)) as ours:
        place = f"127.0.0.1:{ours.getsockname()[1]}"
        for name in ("all_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"{proxy}://me:secret@{place}")
        outcome = cli("watch", f"{scheme}://{place}/a", "-o", "live.tide")
    assert outcome.status == 1
    assert "proxy in the environment" in outcome.err.splitlines()[-1]
    assert mend in outcome.err
    assert "secret" not in outcome.err
