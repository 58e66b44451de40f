"""The page, the health checks, and the content security policy over everything served."""

import secrets
from inspect import iscoroutinefunction
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils.decorators import sync_and_async_middleware
from django.utils.deprecation import MiddlewareMixin
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe
from servestatic.middleware import ServeStaticMiddleware  # type: ignore[import-untyped]

from sandbox.monitoring import health

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors {framers}"
)


class ContentSecurityPolicy(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        # The YAML editor writes its own style sheet, which it signs with the nonce.
        request.META["CSP_NONCE"] = secrets.token_urlsafe(16)

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # An embedded view has no control that changes anything, so no click on it can be stolen.
        framers = "* file:" if request.path.startswith("/embed/") else "'none'"
        response["Content-Security-Policy"] = POLICY.format(nonce=request.META["CSP_NONCE"], framers=framers)
        response.setdefault("Cache-Control", "no-store")
        return response


@sync_and_async_middleware
def static_files(get_response: Any) -> Any:
    """ServeStatic is asynchronous, so it is left out of the handler that serves the views."""
    return ServeStaticMiddleware(get_response) if iscoroutinefunction(get_response) else get_response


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
