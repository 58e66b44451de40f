"""Every failure is answered in one shape."""

from typing import Any

from django.http import HttpRequest, JsonResponse
from rest_framework.response import Response
from rest_framework.views import exception_handler

from api.shapes import Failure
from sandbox.engine.admission.capacity import TooMuchWork
from sandbox.formats.errors import InputError
from sandbox.models import Inquiry, Run, Sandbox
from sandbox.slices import STORAGE_ERRORS, cause_of
from sandbox.store.journal import UnknownFormat
from sandbox.store.turns import Conflict


def answer_error(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, InputError):
        return Response(Failure(str(error), error.line, error.column, error.field), status=400)
    if isinstance(error, Conflict | UnknownFormat | TooMuchWork):
        return Response(Failure(str(error)), status=409)
    if isinstance(error, Sandbox.DoesNotExist | Run.DoesNotExist | Inquiry.DoesNotExist):
        return Response(Failure("This sandbox has been deleted."), status=404)
    if isinstance(error, STORAGE_ERRORS):
        return Response(Failure(cause_of(error)), status=503, headers={"Retry-After": "1"})
    if response := exception_handler(error, context):
        response.data = Failure(str(response.data["detail"]))
        return response
    return Response(Failure(cause_of(error)), status=500)


def no_such_path(request: HttpRequest, exception: Exception) -> JsonResponse:
    hint = "" if request.path.endswith("/") else " The API's paths end with a slash."
    return JsonResponse({"detail": f"Nothing is at this path.{hint}"}, status=404)
