"""The ASGI side. It stands ahead of Django, which would give each request a thread and each watch another."""

import asyncio
import json
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from urllib.parse import parse_qsl

import msgspec

from api.gate import Message, Receive, Send, headers_of
from api.kube import routing
from api.kube.call import Answer, Request
from api.kube.status import failure
from api.kube.watches import Watch
from sandbox.engine.errors import ApiError
from sandbox.formats.errors import InputError
from sandbox.kubeconfig import PREFIX
from sandbox.slices import cause_of
from sandbox.store.turns import Overtaken
from sandbox.threads import in_thread

_MOST_WARNINGS = 20
_LONGEST_WARNING = 512


class KubernetesApi:
    """Answers the paths under its prefix, and hands the rest on."""

    def __init__(self, others: Callable[[Message, Receive, Send], Awaitable[None]]) -> None:
        self.others = others

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if not scope["path"].startswith(PREFIX):
            await self.others(scope, receive, send)
            return
        body = await _body(receive)
        if body is None:
            return
        sandbox_id, _, path = scope["path"].removeprefix(PREFIX).partition("/")
        query = dict(parse_qsl(scope["query_string"].decode("latin-1")))
        request = Request(scope["method"], sandbox_id, path.strip("/"), query, headers_of(scope), body)
        answer = await in_thread(lambda: _encoded_answer(request))
        if isinstance(answer, Watch):
            await send(_start(200, "application/json", request.warnings))
            await _stream(answer.lines(), receive, send)
        else:
            await send(_start(answer.code, answer.media_type, request.warnings))
            await send({"type": "http.response.body", "body": answer.body})


async def _body(receive: Receive) -> bytes | None:
    """None if the client left."""
    parts = []
    while (message := await receive())["type"] == "http.request":
        parts.append(message.get("body", b""))
        if not message.get("more_body"):
            return b"".join(parts)
    return None


def _encoded_answer(request: Request) -> Answer | Watch:
    try:
        answer = routing.answer(request)
    except Exception as error:
        status = failure(_as_api_error(error))
        answer = Answer(status, status["code"])
    if isinstance(answer, Answer) and not isinstance(answer.body, bytes):
        return answer._replace(body=msgspec.json.encode(answer.body) + b"\n")
    return answer


def _as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case InputError():
            return ApiError(400, str(error))
        case Overtaken():
            return ApiError(409, str(error))
    return ApiError(500, cause_of(error), reason="InternalError")


def _start(code: int, media_type: str, warnings: list[str]) -> Message:
    headers = {"content-type": media_type, "cache-control": "no-store", "x-content-type-options": "nosniff"}
    # As a JSON string, a user's text has no line break or other character that a header cannot hold.
    warned = [
        ("warning", f"299 - {json.dumps(text[:_LONGEST_WARNING])}") for text in warnings[:_MOST_WARNINGS]
    ]
    encoded = [(name.encode(), value.encode()) for name, value in (*headers.items(), *warned)]
    return {"type": "http.response.start", "status": code, "headers": encoded}


async def _stream(lines: AsyncGenerator[bytes], receive: Receive, send: Send) -> None:
    client_left = asyncio.ensure_future(receive())
    try:
        async with aclosing(lines):
            async for chunk in lines:
                if client_left.done():
                    return
                if chunk:
                    await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body"})
    finally:
        client_left.cancel()
