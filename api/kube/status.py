"""Status objects, in which the API says that it refused, or that it succeeded with nothing to show."""

from sandbox.engine.errors import ApiError
from sandbox.engine.records import Json

_REASONS = {
    400: "BadRequest",
    401: "Unauthorized",
    403: "Forbidden",
    404: "NotFound",
    405: "MethodNotAllowed",
    409: "Conflict",
    410: "Expired",
    413: "RequestEntityTooLarge",
    415: "UnsupportedMediaType",
    422: "Invalid",
    429: "TooManyRequests",
    504: "Timeout",
}
_ENVELOPE: Json = {"kind": "Status", "apiVersion": "v1", "metadata": {}}


def failure(error: ApiError) -> Json:
    code = error.denial.code
    status = _ENVELOPE | {"status": "Failure", "message": str(error), "code": code}
    if reason := error.reason or _REASONS.get(code):
        status["reason"] = reason
    return status if error.details is None else status | {"details": error.details}


def success(**fields: object) -> Json:
    return _ENVELOPE | {"status": "Success", **fields}


def unauthorized() -> ApiError:
    return ApiError(401, "there is no such sandbox, or this token is not one of its own")


def no_such_resource() -> ApiError:
    return ApiError(404, "the server could not find the requested resource", details={})


def method_not_allowed() -> ApiError:
    return ApiError(405, "the server does not allow this method on the requested resource", details={})
