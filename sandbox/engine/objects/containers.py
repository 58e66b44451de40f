"""A pod's containers and emptyDir volumes, with what its annotations say that they do."""

from typing import Any, Literal, NamedTuple

from sandbox.engine.objects.curves import LARGEST, flat
from sandbox.engine.objects.quantity import Amounts, Quantity, whole_units
from sandbox.engine.objects.resources import STORAGE, all_containers, is_sidecar, stated
from sandbox.engine.records import SECOND, Curve, Exit, Json, Run

Role = Literal["sidecar", "app", "init"]


def units(values: Amounts, most: int = LARGEST) -> dict[str, int]:
    # Capped, so that the scheduler's 64-bit arithmetic cannot overflow.
    return {name: min(whole_units(name, value), most) for name, value in values.items()}


class Container(NamedTuple):
    """Its curves run from its own start."""

    name: str
    image: str
    role: Role
    request: int
    limit: int  # 0 without one
    memory: Curve
    assumed: bool
    cpu_request: int
    cpu_limit: int
    cpu: Curve
    storage: Curve  # its writable layer and logs
    run_for: int | None
    exit_code: int
    unpullable: bool
    written: Json  # its part of the spec, with the resources that its kubelet has set aside

    @property
    def sidecar(self) -> bool:
        return self.role == "sidecar"


class EmptyDir(NamedTuple):
    name: str
    in_memory: bool
    size_limit: Quantity | None
    usage: Curve | None  # from the pod's start
    writer: int  # the position of the container that its memory is charged to


def in_run_order(spec: Json) -> list[tuple[Role, Json]]:
    """The order of `Pod.runs`. Plain init containers come last, so that those that last are a prefix."""
    inits = spec.get("initContainers", ())
    ordered: list[tuple[Role, Json]] = [("sidecar", each) for each in inits if is_sidecar(each)]
    ordered += [("app", each) for each in spec["containers"]]
    return ordered + [("init", each) for each in inits if not is_sidecar(each)]


def undisturbed(role: Role, pod_started: int | None) -> Run:
    """The run of a container of which nothing had to be recorded."""
    if role == "init" and pod_started is not None:
        return Run(None, exit=Exit(0, "Completed", pod_started, pod_started))
    return Run(pod_started)


def read_containers(allocated: Json, actual: Json, notes: dict[str, Any]) -> tuple[Container, ...]:
    """The two specs differ only in the middle of a resize."""
    first = allocated["containers"][0]
    return tuple(
        _container(role, written, running, notes, first=written is first)
        for (role, written), (_, running) in zip(in_run_order(allocated), in_run_order(actual), strict=True)
    )


def _container(role: Role, written: Json, running: Json, notes: dict[str, Any], *, first: bool) -> Container:
    name = written["name"]

    def note(topic: str, *, unnamed: bool) -> Any:
        return notes.get(f"{topic}.{name}", notes.get(topic) if unnamed else None)

    requests, limits = units(stated(running, "requests")), units(stated(running, "limits"))
    memory, cpu, storage = curves = [note(topic, unnamed=first) for topic in ("memory", "cpu", STORAGE)]
    run_for = note("run-for", unnamed=role == "app")
    if role == "init" and run_for is None:  # long enough for its stated usage to play out
        run_for = max((max(curve[-1][0], SECOND) for curve in curves if curve), default=0)
    return Container(
        name,
        written["image"],
        role,
        request=units(stated(written, "requests")).get("memory", 0),
        limit=limits.get("memory", 0),
        memory=memory or flat(requests.get("memory", 0)),
        assumed=not memory,
        cpu_request=requests.get("cpu", 0),
        cpu_limit=limits.get("cpu", 0),
        cpu=cpu or flat(requests.get("cpu", 0)),
        storage=storage or flat(0),
        run_for=run_for,
        exit_code=note("exit-code", unnamed=role == "app") or 0,
        unpullable=written["image"] in notes.get("unpullable", ()),
        written=written,
    )


def is_empty_dir(volume: Json) -> bool:
    return "emptyDir" in volume or volume.keys() <= {"name"}


def read_empty_dirs(spec: Json, notes: dict[str, Any]) -> dict[str, EmptyDir]:
    writers: dict[str, int] = {}
    ordered = in_run_order(spec)
    for position, (_, container) in sorted(enumerate(ordered), key=lambda each: each[1][0] != "app"):
        for mount in container.get("volumeMounts", ()):
            writers.setdefault(mount["name"], position)
    found = {}
    for volume in filter(is_empty_dir, spec.get("volumes", ())):
        name, source = volume["name"], volume.get("emptyDir", {})
        size = Quantity.parse(source.get("sizeLimit", "0"))
        in_memory, usage = source.get("medium") == "Memory", notes.get(f"volume.{name}")
        found[name] = EmptyDir(name, in_memory, size if size.milli > 0 else None, usage, writers.get(name, 0))
    return found


def resources_by_name(spec: Json) -> dict[str, Json]:
    return {container["name"]: container["resources"] for container in all_containers(spec)}


def with_resources(spec: Json, resources: dict[str, Json]) -> Json:
    return spec | {
        field: [each | {"resources": resources.get(each["name"], each["resources"])} for each in spec[field]]
        for field in ("initContainers", "containers")
        if field in spec
    }
