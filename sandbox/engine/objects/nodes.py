"""A Node as its kubelet registers it, and the taints that mirror its conditions."""

from sandbox.engine.objects.annotations import PREFIX
from sandbox.engine.objects.conditions import condition, with_condition
from sandbox.engine.objects.kubelet_config import DISK_SIGNAL, MEMORY_SIGNAL, KubeletConfig, threshold
from sandbox.engine.objects.placement import CORDON, HOSTNAME
from sandbox.engine.objects.quantity import Quantity, amounts, spelled
from sandbox.engine.objects.resources import STORAGE
from sandbox.engine.records import Json

NOT_READY, UNREACHABLE = "node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"
HEALTHY = {
    "MemoryPressure": ("False", "KubeletHasSufficientMemory", "kubelet has sufficient memory available"),
    "DiskPressure": ("False", "KubeletHasNoDiskPressure", "kubelet has no disk pressure"),
    "PIDPressure": ("False", "KubeletHasSufficientPID", "kubelet has sufficient PID available"),
    "Ready": ("True", "KubeletReady", "kubelet is posting ready status"),
}
PRESSURE_OF = {"memory": "MemoryPressure", STORAGE: "DiskPressure"}
UNDER_PRESSURE = {
    "MemoryPressure": ("True", "KubeletHasInsufficientMemory", "kubelet has insufficient memory available"),
    "DiskPressure": ("True", "KubeletHasDiskPressure", "kubelet has disk pressure"),
}
_TAINT_OF = {
    ("Ready", "False"): NOT_READY,
    ("Ready", "Unknown"): UNREACHABLE,
    ("MemoryPressure", "True"): "node.kubernetes.io/memory-pressure",
    ("DiskPressure", "True"): "node.kubernetes.io/disk-pressure",
    ("PIDPressure", "True"): "node.kubernetes.io/pid-pressure",
    ("NetworkUnavailable", "True"): "node.kubernetes.io/network-unavailable",
}
_MIRRORED = {CORDON.key, *_TAINT_OF.values()}


def register(node: Json, old: Json | None, now: int) -> None:
    """Complete a decoded Node. Unlike a real one it may be resized, by applying it with other amounts."""
    metadata, status = node["metadata"], node.setdefault("status", {})
    metadata["labels"] = {HOSTNAME: metadata["name"][:63], "kubernetes.io/os": "linux"} | metadata.get(
        "labels", {}
    )
    for label in ("kubernetes.io/os", "kubernetes.io/arch"):  # the node controller keeps the old names too
        if label in metadata["labels"]:
            metadata["labels"][f"beta.{label}"] = metadata["labels"][label]
    config = _config(node)
    capacity, allocatable = status.get("capacity"), status.get("allocatable")
    if old:
        was = old["status"]
        status["conditions"] = was["conditions"]
        if allocatable == was["allocatable"] and (capacity != was["capacity"] or config != _config(old)):
            allocatable = None if capacity else allocatable
        elif capacity == was["capacity"] == was["allocatable"] and allocatable:
            capacity = None
    slots = {"pods": str(max(config.max_pods, 0))}
    status["capacity"] = slots | (allocatable or {}) | (capacity or {})
    status["allocatable"] = slots | allocatable if allocatable else _allocatable(status["capacity"], config)
    for name, healthy in HEALTHY.items():
        if not condition(status, name):
            status.update(with_condition(status, now, name, *healthy))
    node["spec"] = with_mirrored_taints(node["spec"], status)


def _config(node: Json) -> KubeletConfig:
    return KubeletConfig.parse(node["metadata"].get("annotations", {}).get(f"{PREFIX}kubelet", ""))


def _allocatable(capacity: dict[str, str], config: KubeletConfig) -> dict[str, str]:
    values = amounts(capacity)
    huge_pages = sum(value.value for name, value in values.items() if name.startswith("hugepages-"))
    for name, value in values.items():
        withheld = config.reserved(name)
        if name == "memory":
            withheld += threshold(config.hard, MEMORY_SIGNAL, value.value).value + huge_pages
        elif name == STORAGE:
            withheld += threshold(config.hard, DISK_SIGNAL, value.value).value
        values[name] = Quantity(
            max(value.milli - withheld * (1 if name == "cpu" else 1000), 0), value.notation
        )
    return spelled(values)


def with_mirrored_taints(spec: Json, status: Json) -> Json:
    states = [(entry.get("type"), entry.get("status")) for entry in status.get("conditions", ())]
    wanted = [_TAINT_OF[state] for state in states if state in _TAINT_OF]
    if spec.get("unschedulable"):
        wanted.append(CORDON.key)
    return with_taints(spec, "NoSchedule", wanted, among=_MIRRORED)


def with_taints(spec: Json, effect: str, wanted: list[str], among: set[str], **fields: str) -> Json:
    """A copy that has, of the taints with this effect and one of these keys, exactly those wanted."""
    kept = [
        t
        for t in spec.get("taints", ())
        if t["effect"] != effect or t["key"] not in among or t["key"] in wanted
    ]
    present = {taint["key"] for taint in kept if taint["effect"] == effect}
    taints = kept + [
        {"key": key, "effect": effect, **fields} for key in dict.fromkeys(wanted) if key not in present
    ]
    rest = {field: value for field, value in spec.items() if field != "taints"}
    return rest | {"taints": taints} if taints else rest
