"""What every HTTP request and WebSocket passes first: its Host, its Origin, its sender's rate, its size."""

from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple

import msgspec
from django.conf import settings
from django.http.request import split_domain_port, validate_host

from api import limits
from api.kube.status import failure
from sandbox.engine.errors import ApiError
from sandbox.formats.limits import MAX_REQUEST_BYTES
from sandbox.kubeconfig import PREFIX

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

MOST_BYTES_HELD = 4 * MAX_REQUEST_BYTES  # by all the requests that this process is answering
ALWAYS_ROOM_FOR = 2**20  # so that large uploads keep nobody else out


class _Refusal(NamedTuple):
    status: int
    detail: str
    retry_after: int = 0


_TOO_LARGE = _Refusal(
    413, f"The request is larger than {MAX_REQUEST_BYTES // 2**20} MiB. Send it in several parts."
)
_BUSY = _Refusal(429, "The server is busy with other large uploads. Try again in a moment.", 5)


class Gate:
    """Ahead of Django, which would store a whole body before looking at it, and never sees a WebSocket."""

    def __init__(self, inner: Callable[[Message, Receive, Send], Awaitable[None]]) -> None:
        self.inner = inner
        self._held = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        refusal = _refusal(scope)
        if scope["type"] == "websocket":
            await (send({"type": "websocket.close"}) if refusal else self.inner(scope, receive, send))
            return
        if refusal:
            await _refuse(scope, send, refusal)
            return
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            if size := len(message.get("body", b"")):
                received, self._held = received + size, self._held + size
                too_large = received > MAX_REQUEST_BYTES
                if too_large or (received > ALWAYS_ROOM_FOR and self._held > MOST_BYTES_HELD):
                    await _refuse(scope, send, _TOO_LARGE if too_large else _BUSY)
                    return {"type": "http.disconnect"}
            return message

        try:
            await self.inner(scope, receive_within_limit, send)
        finally:
            self._held -= received


def headers_of(scope: Message) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def _refusal(scope: Message) -> _Refusal | None:
    headers = headers_of(scope)
    host = headers.get("host", "").lower()
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return _Refusal(400, "This server does not answer to that host name. Add it to KUBESANDBOX_HOSTS.")
    if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
        return _Refusal(403, "Pages of other sites may not call this server.")
    if wait := limits.REQUESTS.wait_for((scope.get("client") or ("",))[0]):
        limit = f"One address may send {limits.REQUESTS.most:,} requests a minute"
        return _Refusal(429, f"{limit} (KUBESANDBOX_REQUESTS_PER_MINUTE). Try again in {wait} s.", wait)
    return _TOO_LARGE if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES else None


async def _refuse(scope: Message, send: Send, refusal: _Refusal) -> None:
    status, detail, retry_after = refusal
    headers = [(b"content-type", b"application/json")]
    if retry_after:
        headers.append((b"retry-after", b"%d" % retry_after))
    # kubectl shows the words of a Status, and of nothing else.
    body = failure(ApiError(status, detail)) if scope["path"].startswith(PREFIX) else {"detail": detail}
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": msgspec.json.encode(body)})
