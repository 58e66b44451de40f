"""Nodes from a few words, such as `3x4cpu,16Gi` or `2xm5.large`, with what each provider reserves."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, pairwise

from sandbox.engine.admission.capacity import MOST_NODES
from sandbox.engine.objects.annotations import PREFIX
from sandbox.engine.objects.placement import ZONE
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.records import Json
from sandbox.formats.errors import InputError

_MIB, _GIB = 2**20, 2**30
_COUNTED = re.compile(r"(?:([0-9]{1,30}) *[x\u00d7*] *)?(.*)", re.DOTALL | re.IGNORECASE)
_PART = re.compile(r"([0-9]{1,6}(?:\.[0-9]{1,3})?) *(v?cpu|core|gpu|pod|zone|[mgt]i?)[sb]?")


@dataclass(frozen=True)
class Machine:
    name: str = ""
    provider: str = ""
    millicores: int = 0
    memory: int = 0
    pods: int = 110
    gpus: int = 0
    zones: int = 0


def _family(provider: str, *sizes: tuple[str, int, int, int]) -> dict[str, Machine]:
    return {
        name.lower(): Machine(name, provider, 1000 * cpus, gib * _GIB, pods)
        for name, cpus, gib, pods in sizes
    }


def _eks(family: str, gib_per_cpu: int) -> list[tuple[str, int, int, int]]:
    """Pods are limited by the addresses of the machine's network interfaces."""
    sizes = (("large", 2, 29), ("xlarge", 4, 58), ("2xlarge", 8, 58))
    return [(f"{family}.{size}", cpus, cpus * gib_per_cpu, pods) for size, cpus, pods in sizes]


PRESETS = {
    **_family("local", ("kind", 4, 8, 110), ("minikube", 2, 4, 110)),
    **_family(
        "EKS", ("t3.medium", 2, 4, 17), ("t3.large", 2, 8, 35), *_eks("c5", 2), *_eks("m5", 4), *_eks("r5", 8)
    ),
    **_family(
        "GKE",
        *[
            (f"{family}-{cpus}", cpus, cpus * gib_per_cpu, 110)
            for family, gib_per_cpu in (("e2-standard", 4), ("n2-standard", 4), ("n2-highmem", 8))
            for cpus in (2, 4, 8, 16)
        ],
    ),
    **_family(
        "AKS",
        *[
            (f"Standard_{family}{cpus}s_v5", cpus, cpus * gib_per_cpu, 110)
            for family, gib_per_cpu in (("D", 4), ("E", 8))
            for cpus in (2, 4, 8, 16)
        ],
    ),
}
NOMINAL = "A real machine reports a few percent less memory than its nominal size, which the presets use."


def read_nodes(specs: Iterable[str], taken: Iterable[str] = ()) -> list[Json]:
    """Named node-1, node-2 and so on, passing over the names that are taken."""
    names = _free_names(set(taken))
    nodes: list[Json] = []
    for spec in specs:
        form = _COUNTED.fullmatch(spec.strip())
        assert form, "the pattern matches any text"
        number, machine = int(form[1] or 1), _machine(form[2])
        if not 1 <= number <= MOST_NODES - len(nodes):
            raise InputError(f"the number of nodes must be from 1 to {MOST_NODES:,}", field="nodes")
        nodes += [_node(next(names), machine, position) for position in range(number)]
    return nodes


def is_hosted(node: Json) -> bool:
    return "node.kubernetes.io/instance-type" in node["metadata"]["labels"]


def _free_names(taken: set[str]) -> Iterator[str]:
    return (name for number in count(1) if (name := f"node-{number}") not in taken)


def _machine(words: str) -> Machine:
    parts = [part.strip() for part in words.lower().split(",")]
    machine = Machine()
    if (preset := parts[0].rpartition(":")[2]) in PRESETS:
        machine, parts = PRESETS[preset], parts[1:]
    for part in parts:
        form = _PART.fullmatch(part)
        if not form:
            presets = ", ".join(each.name for each in PRESETS.values())
            expected = f"expected such as 3x4cpu,16Gi, or a preset: {presets}"
            raise InputError(f'"{part[:40]}" is no size; {expected}', field="nodes")
        number, unit = form.groups()
        if unit in ("gpu", "pod", "zone"):
            whole = {f"{unit}s": int(float(number))}
            machine = replace(machine, **whole)  # type: ignore[arg-type]
        elif unit in ("cpu", "vcpu", "core"):
            machine = replace(machine, millicores=Quantity.parse(number).milli)
        else:
            machine = replace(machine, memory=Quantity.parse(number + unit.capitalize()).value)
    if not machine.millicores or not machine.memory:
        raise InputError("give both CPUs and memory, as in 3x4cpu,16Gi", field="nodes")
    return machine


def _node(name: str, machine: Machine, position: int) -> Json:
    labels = {"kubernetes.io/arch": "amd64"}
    if machine.provider not in ("", "local"):
        labels["node.kubernetes.io/instance-type"] = machine.name
    if machine.zones:
        labels[ZONE] = f"zone-{position % machine.zones + 1}"
    capacity = {"cpu": str(Quantity(machine.millicores)), "memory": str(Quantity.of_bytes(machine.memory))}
    capacity |= {"nvidia.com/gpu": str(machine.gpus)} if machine.gpus else {}
    kubelet = _kubelet(machine) | ({"maxPods": machine.pods} if machine.pods != 110 else {})
    annotations = {"annotations": {f"{PREFIX}kubelet": json.dumps(kubelet)}} if kubelet else {}
    metadata = {"name": name, "labels": labels, **annotations}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": {"capacity": capacity}}


def _kubelet(machine: Machine) -> Json:
    if machine.provider == "local":  # they switch off the disk thresholds, which drops the one for memory too
        return {"evictionHard": {"nodefs.available": "0%", "imagefs.available": "0%"}}
    if not machine.provider:
        return {}
    mebibytes = machine.memory // _MIB
    cpu = _tiered(machine.millicores, {0: 6, 1000: 1, 2000: 0.5, 4000: 0.25})
    if machine.provider == "EKS":
        memory = 255 + 11 * machine.pods
    elif machine.provider == "GKE":
        memory = _tiered(mebibytes, {0: 25, 4096: 20, 8192: 10, 16384: 6, 131072: 2})
    else:
        cpu = _tiered(machine.millicores, {0: 6, 1000: 4, 2000: 2, 4000: 1})
        memory = min(50 + 20 * machine.pods, mebibytes // 4)
    return {"kubeReserved": {"cpu": f"{cpu}m", "memory": f"{memory}Mi"}}


def _tiered(amount: int, percent_from: dict[int, float]) -> int:
    tiers = pairwise([*percent_from, 2**63])
    return int(sum(max(min(amount, end) - start, 0) * percent_from[start] for start, end in tiers) / 100)
