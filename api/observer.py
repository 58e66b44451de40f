"""Counts and logs requests by their route. The path, query and headers as sent are never written."""

import logging
import time
from collections.abc import Awaitable, Callable
from http import HTTPMethod

from django.urls import Resolver404, ResolverMatch, resolve

from api.gate import Message, Receive, Send
from sandbox import company
from sandbox.kubeconfig import PREFIX
from sandbox.monitoring import metrics

_PROBES = ("/healthz", "/readyz")

log = logging.getLogger("sandbox.requests")


class Observer:
    def __init__(self, inner: Callable[[Message, Receive, Send], Awaitable[None]]) -> None:
        self.inner = inner

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            with company.present(), metrics.streams.track_inprogress():
                await self.inner(scope, receive, send)
            return
        began = time.monotonic()

        async def note_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                _note(scope, message["status"], time.monotonic() - began)
            await send(message)

        with company.present():
            await self.inner(scope, receive, note_and_send)


def _note(scope: Message, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in HTTPMethod else "other"
    route, sandbox_id = _route_of(scope["path"], scope.get("match"))
    metrics.requests.labels(method, route, status).inc()
    metrics.request_seconds.labels(route).observe(seconds)
    if route not in _PROBES or status != 200:
        fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
        # An ID is written only once it has proved to be one: a token may have been pasted in its place.
        fields["sandbox"] = sandbox_id if status < 300 or status >= 500 else None
        log.info("%s %s %d", method, route, status, extra=fields)


def _route_of(path: str, match: ResolverMatch | None) -> tuple[str, str | None]:
    if path.startswith(PREFIX):
        return PREFIX, path.removeprefix(PREFIX).partition("/")[0][:12]
    if path.startswith("/static/"):
        return "/static/", None
    try:
        match = match or resolve(path)
    except Resolver404:
        return "other", None
    return f"/{match.route}", match.kwargs.get("id", "")[:12] or None
