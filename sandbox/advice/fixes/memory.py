"""For a pod that was evicted or OOM-killed."""

from collections.abc import Iterator

from sandbox.advice import health
from sandbox.advice.case import Case
from sandbox.advice.fixes.change import Change, rewriting, with_spec
from sandbox.advice.fixes.sizer import Sizer, Slot, rounded_up, spell
from sandbox.advice.manifests import with_path
from sandbox.engine.events.wording import listed
from sandbox.engine.objects.curves import highest
from sandbox.engine.objects.resources import STORAGE, stated
from sandbox.engine.records import Json, Pod


def for_casualty(case: Case, pod: Pod) -> Iterator[Change]:
    kill = None if health.was_evicted(pod) else health.oom_kill(pod)
    resource = "memory" if kill else (pod.ending and pod.ending.resource) or STORAGE
    yield from _larger_volumes(case, pod)
    yield from _larger_pod_limit(case, pod)
    sizer = _sized_to_usage(case, resource)
    if kill and kill[1].limit and kill[1].prompted:
        # Only the moment at which it passed the limit is known, and not where it was heading.
        slot = Slot(case.cluster.shape(pod).every_container[kill[0]].name, "limits", resource)
        sizer.peaks.pop((slot.container, resource), None)
        sizer.put(slot, max(2 * kill[1].limit, sizer.amounts.get(slot, 0)))
    if sizer.edited:
        yield sizer.as_change()
    if not (kill and kill[1].limit):
        yield from _with_neighbours(case, pod, sizer, resource)


def _sized_to_usage(case: Case, resource: str) -> Sizer:
    """Requests that cover each container's peak, under limits that leave it headroom."""
    sizer = Sizer(case)
    for (container, measured), peak in sizer.peaks.items():
        slot = Slot(container, "requests", resource)
        if measured != resource:
            continue
        if sizer.amounts.get(slot.limit, peak) < peak:
            sizer.put(slot.limit, sizer.suitable(slot.limit))
        if sizer.amounts.get(slot, 0) < peak:
            sizer.put(slot, sizer.suitable(slot))
    return sizer


def _with_neighbours(case: Case, pod: Pod, own: Sizer, resource: str) -> Iterator[Change]:
    """The victim need not be the pod that filled the node."""
    cluster, names = case.cluster, []
    actions: list[Json] = []
    effects = [f"In {case.subject.name}, it sets {own.words()}."] if own.edited else []
    for subject in dict.fromkeys(health.subject_of(cluster, each) for each in cluster.pods_on(pod.node)):
        other = Case.of(case.sim, subject)
        if other and subject != case.subject and (sizer := _sized_to_usage(other, resource)).edited:
            names.append(subject.name)
            effects.append(f"In {subject.name}, it sets {sizer.words()}.")
            actions += rewriting(other, sizer.manifest())
    if names:
        everyone = listed([case.subject.name, *names] if own.edited else names)
        yield Change(
            "right-size",
            f"Raise the requests of {everyone} to what is really used",
            effects=tuple(effects),
            first=tuple(actions),
            manifest=own.manifest() if own.edited or pod.finished else None,
        )


def _larger_pod_limit(case: Case, pod: Pod) -> Iterator[Change]:
    limit = stated(case.spec, "limits").get("memory")
    peak = highest(case.cluster.shape(pod).memory)
    if limit and limit.value < peak:
        text = spell("memory", rounded_up("memory", peak))
        spec = with_path(case.spec, ("resources", "limits", "memory"), text)
        title = f"Set the pod's own limits.memory to {text} (now {limit})"
        yield Change("right-size", title, manifest=with_spec(case, spec))


def _larger_volumes(case: Case, pod: Pod) -> Iterator[Change]:
    larger: dict[str, str] = {}
    for name, volume in case.cluster.shape(pod).empty_dirs.items():
        curve = volume.usage or (pod.volumes or {}).get(name)
        if curve and volume.size_limit and not volume.in_memory and highest(curve) > volume.size_limit.value:
            larger[name] = spell(STORAGE, rounded_up(STORAGE, highest(curve)))

    def resized(volume: Json) -> Json:
        text = larger.get(volume["name"])
        return with_path(volume, ("emptyDir", "sizeLimit"), text) if text else volume

    if larger:
        spec = case.spec | {"volumes": [resized(each) for each in case.spec["volumes"]]}
        title = f"Set the sizeLimit of {listed([f'{name} to {text}' for name, text in larger.items()])}"
        yield Change("right-size", title, manifest=with_spec(case, spec))
