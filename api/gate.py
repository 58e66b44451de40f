"""What every HTTP request and WebSocket passes first: its Host, its Origin and its size."""

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec
from django.conf import settings
from django.http.request import split_domain_port, validate_host

Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]


class Gate:
    """Ahead of Django, which would store a whole body before looking at it, and never sees a WebSocket."""

    def __init__(self, inner: Callable[[Message, Receive, Send], Awaitable[None]]) -> None:
        self.inner = inner

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        refusal = _refusal(headers_of(scope))
        if scope["type"] == "websocket":
            await (send({"type": "websocket.close"}) if refusal else self.inner(scope, receive, send))
            return
        if refusal:
            await _refuse(send, *refusal)
            return
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if too_large := _size_refusal(received):
                await _refuse(send, *too_large)
                return {"type": "http.disconnect"}
            return message

        await self.inner(scope, receive_within_limit, send)


def headers_of(scope: Message) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def _refusal(headers: dict[str, str]) -> tuple[int, str] | None:
    host = headers.get("host", "").lower()
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return 400, "This server does not answer to that host name. Add it to KUBESANDBOX_HOSTS."
    if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
        return 403, "Pages of other sites may not call this server."
    return _size_refusal(int(headers.get("content-length", 0)))


def _size_refusal(size: int) -> tuple[int, str] | None:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if size > limit:
        return 413, f"The request is larger than {limit // 2**20} MiB. Send it in several parts."
    return None


async def _refuse(send: Send, status: int, detail: str) -> None:
    await send(
        {"type": "http.response.start", "status": status, "headers": [(b"content-type", b"application/json")]}
    )
    await send({"type": "http.response.body", "body": msgspec.json.encode({"detail": detail})})
