"""HTTP for added tools: bounded in time and size, with errors that never show a key."""

import json
import time
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

import httpx2

from nlsh import __version__
from nlsh.errors import Failed
from nlsh.messages import t
from nlsh.routers.llm.providers import is_loopback, redacted

_SECONDS = 20.0
_REPLY_BYTES = 32 << 20


class Page(NamedTuple):
    host: str
    status: int
    text: str

    def json(self) -> Any:
        """The body, whatever the status, as services put their errors in it."""
        try:
            return json.loads(self.text)
        except ValueError:
            raise self.failure() from None

    def failure(self, reason: object = "") -> Failed:
        detail = " ".join(str(reason or self.text).split())[:300]
        message = t("{host} answered with status {status}.", host=self.host, status=self.status)
        if detail and not detail.startswith("<"):
            message = t("{message} It said: “{detail}”", message=message, detail=detail)
        return Failed(message)


def fetch(url: str, method: str = "GET", *, key: str = "", **options: Any) -> Page:
    """`options` are httpx's. A request that carries a key follows no redirect."""
    headers = {"User-Agent": f"nlsh/{__version__} (a natural-language shell)"}
    headers |= options.pop("headers", {})
    keys, host = (key, quote(key, safe="")), url
    try:
        host = urlsplit(url).netloc.rpartition("@")[2]
        with httpx2.stream(
            method,
            url,
            headers=headers,
            timeout=_SECONDS,
            follow_redirects=method == "GET" and not key,
            trust_env=not is_loopback(url),
            **options,
        ) as response:
            text = _body(response).decode(response.encoding or "utf-8", errors="replace")
            return Page(host, response.status_code, redacted(text, *keys))
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        reason = redacted(str(error) or type(error).__name__, *keys).rstrip(".")
        raise Failed(t("Could not reach {server}: {reason}.", server=host, reason=reason)) from None


def _body(response: httpx2.Response) -> bytes:
    body, deadline = bytearray(), time.monotonic() + _SECONDS
    for piece in response.iter_bytes():
        body += piece
        if len(body) > _REPLY_BYTES or time.monotonic() > deadline:
            raise httpx2.ReadError(t("its reply is too large or too slow"))
    return bytes(body)
