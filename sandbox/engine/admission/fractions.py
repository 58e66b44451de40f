"""Kubernetes' warning for an amount such as `memory: 256m`, which is a quarter of a byte."""

from collections.abc import Iterator

from sandbox.engine.objects.kinds import WORKLOADS, template_path
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.records import Json

_IN_BYTES = [(side, name) for name in ("memory", "ephemeral-storage") for side in ("limits", "requests")]


def fractional_bytes(kind: str, decoded: Json) -> Iterator[str]:
    if kind != "Pod" and kind not in WORKLOADS:
        return
    spec, path = decoded, (*template_path(kind), "spec")
    for field in path:
        spec = spec.get(field) or {}
    for group in ("initContainers", "containers"):
        for index, container in enumerate(spec.get(group, ())):
            for side, name in _IN_BYTES:
                amount = container.get("resources", {}).get(side, {}).get(name)
                if amount and Quantity.parse(amount).milli % 1000:
                    where = f"{'.'.join(path)}.{group}[{index}].resources.{side}[{name}]"
                    yield f'{where}: fractional byte value "{amount}" is invalid, must be an integer'
