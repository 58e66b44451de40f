"""The `Idempotency-Key` header, with which a call that changes something is safe to repeat."""

import hashlib
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import msgspec
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from sandbox.formats.errors import InputError
from sandbox.store import receipts

HEADER = "Idempotency-Key"
_KEY = r"^[!-~]{1,255}$"
SHORTEST_SECRET_KEY = 16

takes_key = extend_schema(
    parameters=[
        OpenApiParameter(
            HEADER,
            {"type": "string", "pattern": _KEY},
            OpenApiParameter.HEADER,
            description="A new random value, such as a UUID. For a day, the same call with the same key "
            f"changes nothing more. To create or fork a sandbox, {SHORTEST_SECRET_KEY} characters or more.",
        )
    ]
)


class KeyReused(APIException):
    status_code = 422
    default_detail = f"This {HEADER} was already used for a different request, so nothing was done."


def once(request: Request, change: Callable[[], bytes]) -> bytes:
    """Keys are apart for each token, so one caller's can neither block nor reveal another's."""
    key = request.headers.get(HEADER)
    if key is None:
        return change()
    if not re.fullmatch(_KEY, key):
        raise InputError("expected 1 to 255 ASCII characters, with no spaces", field=HEADER)
    sandbox_id = (request.parser_context or {})["kwargs"].get("id")
    secret = request.headers["Authorization"].split()[-1] if sandbox_id else ""
    try:
        return receipts.once(f"{secret} {key}".encode(), _fingerprint(request), sandbox_id, change)
    except receipts.KeyReused:
        raise KeyReused from None


def idempotent(handler: Callable[..., Response]) -> Callable[..., Response]:
    """A repeat gets the first call's status and body."""

    @wraps(handler)
    def handle(view: APIView, request: Request, **path: Any) -> Response:
        def change() -> bytes:
            response = handler(view, request, **path)
            return b"%d %b" % (response.status_code, msgspec.json.encode(response.data))

        status, _, body = once(request, change).partition(b" ")
        return Response(msgspec.Raw(body), status=int(status))

    return takes_key(handle)


def check_key_is_secret(request: Request) -> None:
    """For calls that answer with tokens, which go to whoever repeats the key."""
    if HEADER in request.headers and len(request.headers[HEADER]) < SHORTEST_SECRET_KEY:
        raise InputError(
            f"expected at least {SHORTEST_SECRET_KEY} random characters, since it gives the sandbox's tokens",
            field=HEADER,
        )


def _fingerprint(request: Request) -> bytes:
    parts: list[object] = [request.method, request.get_full_path()]
    if request.content_type.startswith("multipart/"):  # whose boundary differs each time
        for part, uploads in request.FILES.lists():
            for upload in uploads:
                parts += [part, upload.name, hashlib.sha256(upload.read()).digest()]
                upload.seek(0)
    else:
        parts.append(hashlib.sha256(request.body).digest())
    return msgspec.msgpack.encode(parts)
