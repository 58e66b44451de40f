"""Kubernetes' warning for an amount such as `memory: 256m`, which is a quarter of a byte."""

from collections.abc import Iterator

from sandbox.engine.objects.kinds import WORKLOADS
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.records import Json

_POD_SPECS = dict.fromkeys(WORKLOADS, "spec.template.spec") | {
    "Pod": "spec",
    "CronJob": "spec.jobTemplate.spec.template.spec",
}
_IN_BYTES = [(side, name) for name in ("memory", "ephemeral-storage") for side in ("limits", "requests")]


def fractional_bytes(kind: str, decoded: Json) -> Iterator[str]:
    if not (path := _POD_SPECS.get(kind)):
        return
    spec = decoded
    for field in path.split("."):
        spec = spec.get(field) or {}
    for group in ("initContainers", "containers"):
        for index, container in enumerate(spec.get(group, ())):
            for side, name in _IN_BYTES:
                amount = container.get("resources", {}).get(side, {}).get(name)
                if amount and Quantity.parse(amount).milli % 1000:
                    where = f"{path}.{group}[{index}].resources.{side}[{name}]"
                    yield f'{where}: fractional byte value "{amount}" is invalid, must be an integer'
