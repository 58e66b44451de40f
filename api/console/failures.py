"""What goes wrong in the console, in kubectl's words."""

from api.kube.status import failure
from sandbox.engine.actions import Result
from sandbox.engine.errors import ApiError

REAL_KUBECTL = 'The real kubectl works against this sandbox: see "Use your own kubectl".'


class Failure(Exception):
    """Ends a command, or its work on one object. `str()` is what is printed."""

    def __init__(self, message: str, prefix: str = "error: ") -> None:
        super().__init__(prefix + message)


def needs_real_kubectl(why: str) -> Failure:
    return Failure(f'{why}. "help" lists what the console has.\n{REAL_KUBECTL}')


def misused(verb: str, message: str) -> Failure:
    return Failure(f"{message}\nSee 'kubectl {verb} -h' for help and examples")


def from_server(reason: str, message: str) -> Failure:
    return Failure(message, prefix=f"Error from server ({reason}): ")


def refusal(result: Result) -> Failure:
    if result.code == 422 and result.details:
        causes = dict.fromkeys("{field}: {message}".format_map(each) for each in result.details["causes"])
        marker = "\n* " if len(result.details["causes"]) > 1 else ""
        listed = "".join(marker + cause for cause in causes)
        return Failure(listed, prefix=f'The {result.kind} "{result.name}" is invalid: ')
    status = failure(ApiError(result.code, result.message, reason=result.reason))
    return from_server(status.get("reason", "InternalError"), result.message)
