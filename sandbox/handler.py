"""How a request gets from the event loop to its view."""

from contextlib import suppress
from functools import partial
from typing import IO, Any

from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.http import HttpResponseBase

from sandbox.threads import in_own_thread
from sandbox.turnstile import in_turn


class OneTripHandler(ASGIHandler):
    """Goes to a thread once for each request. Django's own goes there and back six times, to a new one."""

    def __init__(self, for_static_files: Any) -> None:
        self.load_middleware(is_async=False)
        self._for_static_files = for_static_files

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["path"].startswith(settings.STATIC_URL):
            await self._for_static_files(scope, receive, send)
            return
        with suppress(RequestAborted):
            body = await self.read_body(receive)  # first, so that a slow upload takes nobody's turn
            async with in_turn():
                response = await in_own_thread(partial(self._answer, scope, body))
            await self.send_response(response, send)

    def _answer(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        with body:
            request_started.send(sender=type(self), scope=scope)
            request, refusal = self.create_request(scope, body)
            response = self.get_response(request) if request else refusal
            assert response is not None
            response.close()  # no view streams, so its content is whole
            scope["match"] = request and request.resolver_match  # for the log
        _untie(response)
        return response


def _untie(response: HttpResponseBase) -> None:
    """DRF's view, request and response refer to each other. Collecting them would stop a hall for 0.1 s."""
    if context := getattr(response, "renderer_context", None):
        for knot in (vars(context["view"]), context["request"].parser_context, context):
            knot.clear()
