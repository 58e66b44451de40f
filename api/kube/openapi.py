"""The OpenAPI documents."""

from api.kube.call import Answer
from api.kube.status import no_such_resource


def describe(sandbox_id: str, steps: list[str]) -> Answer:
    if steps == ["v2"]:
        return Answer(b"", media_type="application/octet-stream")
    raise no_such_resource()
