"""The page, the health checks, and the content security policy over everything served."""

import secrets
from collections.abc import Awaitable, Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils.decorators import async_only_middleware
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe
from servestatic.middleware import ServeStaticMiddleware  # type: ignore[import-untyped]

from sandbox.monitoring import health

Handler = Callable[[HttpRequest], Awaitable[HttpResponse]]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {framers}"
)


@async_only_middleware
def content_security_policy(get_response: Handler) -> Handler:
    async def middleware(request: HttpRequest) -> HttpResponse:
        # The YAML editor writes its own style sheet, which it signs with the nonce.
        nonce = request.META["CSP_NONCE"] = secrets.token_urlsafe(16)
        response = await get_response(request)
        # An embedded view has no control that changes anything, so no click on it can be stolen.
        framers = "* file:" if request.path.startswith("/embed/") else "'none'"
        response["Content-Security-Policy"] = POLICY.format(nonce=nonce, framers=framers)
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class StaticFiles(ServeStaticMiddleware):  # type: ignore[misc]
    """In a checkout, ServeStatic would go to a thread to look for a file on every request."""

    async def __call__(self, request: HttpRequest) -> Any:
        is_static = request.path_info.startswith(self.static_prefix)
        return await (super().__call__ if is_static else self.get_response)(request)


@require_safe
def page(request: HttpRequest, sandbox_id: str = "") -> HttpResponse:
    """The same for every sandbox: the token is in the fragment, which browsers do not send."""
    if not (settings.PAGE_DIR / "app.js").exists():
        return render(request, "unbuilt.html", status=503)
    return render(request, "page.html", {"nonce": request.META["CSP_NONCE"]})


@require_safe
def can_work(_request: HttpRequest) -> HttpResponse:
    if not health.database_answers():
        return JsonResponse({"detail": "The database does not answer."}, status=503)
    return JsonResponse({"status": "ok"})


@require_safe
def all_parts_answer(_request: HttpRequest) -> HttpResponse:
    parts = health.parts()
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


urlpatterns = [
    path("", page),
    path("s/<slug:sandbox_id>/", page),
    path("embed/<slug:sandbox_id>/", xframe_options_exempt(page)),
    path("healthz", can_work),
    path("readyz", all_parts_answer),
]
