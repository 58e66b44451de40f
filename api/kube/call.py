"""One request, and the object or collection that it is about."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sandbox.engine.actions import Target
from sandbox.engine.errors import ApiError
from sandbox.engine.objects.kinds import Kind
from sandbox.engine.records import Json
from sandbox.models import Sandbox


@dataclass
class Request:
    method: str
    sandbox_id: str
    path: str  # after the sandbox's prefix, with no slash at either end
    query: dict[str, str]
    headers: dict[str, str]  # by lower-case name
    body: bytes
    warnings: list[str] = field(default_factory=list)  # for the answer

    def flag(self, name: str) -> bool:
        return self.query.get(name, "false").lower() not in ("false", "0")

    def number(self, name: str) -> int | None:
        text = self.query.get(name)
        if text and not re.fullmatch("-?[0-9]{1,18}", text):
            raise ApiError(400, f'{name}: parsing "{text}": invalid syntax')
        return int(text) if text else None

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower() or "application/json"


class Address(NamedTuple):
    api_version: str
    kind: Kind
    namespace: str
    name: str
    subresource: str

    @property
    def key(self) -> str:
        return f"{self.namespace}/{self.name}"

    @property
    def target(self) -> Target:
        return Target(self.kind.name, self.namespace, self.name)

    @property
    def type_meta(self) -> Json:
        return {"apiVersion": self.api_version, "kind": self.kind.name.partition(".")[0]}


class Call(NamedTuple):
    """A request that has been let in."""

    request: Request
    sandbox: Sandbox
    address: Address


class Answer(NamedTuple):
    body: Json | bytes
    code: int = 200
    media_type: str = "application/json"
