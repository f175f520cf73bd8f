"""Ask a server that speaks the OpenAI chat protocol."""

import json
import os
import time
from contextlib import suppress
from ipaddress import ip_address
from itertools import count
from typing import Any

import httpx

from topictide.errors import TopictideError
from topictide.settings import SettingError
from topictide.wording import plain

KEY = "TOPICTIDE_API_KEY"
_ATTEMPTS = 4
_LONGEST_WAIT = 60  # seconds
_LARGEST_ANSWER = 1_000_000  # bytes
_BUSY = (408, 409, 429, 500, 502, 503, 504, 529)


class NoAnswer(Exception):
    """This question got none, though the next one may."""


class Refusal(NoAnswer):
    """The server works, but its model gave nothing of use."""


class Chat:
    def __init__(self, endpoint: str, model: str, timeout: float) -> None:
        self._url, self._model, self._timeout = _address(endpoint), model, timeout
        self._name = self._url.netloc.decode()
        # OpenAI's own key is not for other people's servers.
        fallback = "OPENAI_API_KEY" if self._url.host == "api.openai.com" else KEY
        self._key = (os.environ.get(KEY) or os.environ.get(fallback) or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise TopictideError(f"{KEY} has characters that no key has")
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        # What is meant for this machine must not go by way of a proxy.
        self._client = httpx.Client(
            headers=headers, timeout=timeout, trust_env=not _is_local(self._url.host)
        )
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": 1024}

    def close(self) -> None:
        self._client.close()

    def answer(self, messages: list[dict[str, str]]) -> str:
        """A fault that any question would meet is a `TopictideError`."""
        for attempt in count(1):
            response, body = self._post({"model": self._model, "messages": messages})
            if (status := response.status_code) == 200:
                return _content(body)
            said = self._said(status, body)
            if status in (400, 422) and any(option in said for option in self._options):
                self._options = {}  # Models that reason refuse them.
            elif status in _BUSY:
                wait = response.headers.get("Retry-After", "")
                seconds = int(wait) if wait.isdecimal() else 2 ** (attempt - 1)
                if attempt >= _ATTEMPTS or seconds > _LONGEST_WAIT:
                    raise TopictideError(said) if status == 429 else NoAnswer(said)
                time.sleep(seconds)
            elif status in (400, 413, 422):
                raise NoAnswer(said)
            else:
                check = f"set {KEY}" if status in (401, 403) else "check --endpoint and --model"
                raise TopictideError(f"{said}; {check}")
        raise AssertionError

    def _post(self, question: dict[str, Any]) -> tuple[httpx.Response, bytes]:
        body, deadline = b"", time.monotonic() + self._timeout
        try:
            with self._client.stream("POST", self._url, json=question | self._options) as response:
                for piece in response.iter_bytes():
                    if len(body := body + piece) > _LARGEST_ANSWER:
                        raise NoAnswer("the answer is far too long")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise TopictideError(
                f"can't reach {self._name} ({error}); start the server, or check --endpoint"
            ) from None
        except httpx.TimeoutException:
            raise NoAnswer(f"no answer in {self._timeout:g} seconds; see --timeout") from None
        except httpx.HTTPError:
            raise NoAnswer(f"{self._name} broke off its answer") from None
        return response, body

    def _said(self, status: int, body: bytes) -> str:
        reason = httpx.codes.get_reason_phrase(status)
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            error = (found := json.loads(body)).get("error", found) if body[:1] == b"{" else reason
            reason = str(error if isinstance(error, str) else error["message"])
        reason = reason.replace(self._key, "***") if self._key else reason
        return plain(f"{self._name} answered {status}: {reason:.300}")


def _content(body: bytes) -> str:
    try:
        choice = json.loads(body)["choices"][0]
        message, is_filtered = choice["message"], choice.get("finish_reason") == "content_filter"
        content = None if is_filtered or message.get("refusal") else message["content"]
        if isinstance(content, list):
            content = "".join(part["text"] for part in content if part["type"] == "text")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NoAnswer("the answer is not a chat completion; check --endpoint") from None
    if not isinstance(content, str):
        raise Refusal("the model refused")
    return content


def _address(endpoint: str) -> httpx.URL:
    """Take a server's address with or without its scheme, `/v1` and `/chat/completions`."""
    with suppress(httpx.InvalidURL, TypeError, ValueError):
        url = httpx.URL(endpoint if "://" in endpoint else f"//{endpoint}")
        url = url.copy_with(
            scheme=url.scheme or ("http" if url.port or _is_local(url.host) else "https")
        )
        if url.scheme in ("http", "https") and url.host:
            base = url.path.rstrip("/").removesuffix("/chat/completions") or "/v1" * (
                url.path == "/"
            )
            return url.copy_with(path=f"{base}/chat/completions")
    raise SettingError("--endpoint: give an address such as http://localhost:11434/v1")


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"
