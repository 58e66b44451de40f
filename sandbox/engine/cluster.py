"""The state and its indexes, as the API server, controllers, scheduler and kubelets see and change it."""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import force_setattr, replace

from sandbox.engine.events import Cause, Event, Occurrence
from sandbox.engine.indexes.agenda import Earliest
from sandbox.engine.indexes.pods import PodIndex
from sandbox.engine.indexes.resources import ResourceIndex, oldest_first
from sandbox.engine.objects.profiles import read_profiles
from sandbox.engine.objects.selectors import Selector
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import HOUR, Counters, Json, Memo, Pod, Resource, Template
from sandbox.engine.state import State

PodWatcher = Callable[["Cluster", Pod | None, Pod | None, PodShape], None]
Watcher = Callable[["Cluster", Resource | None, Resource | None], None]
ANY_KIND = "*"
_BITS = 2**64 - 1
by_serial = attrgetter("serial")


class Controller(NamedTuple):
    """`sync` compares what is wanted with what is, for one key. Watchers only decide when it is called."""

    name: str
    sync: Callable[[Cluster, str], None] | None = None
    on_pod: PodWatcher | None = None
    on: tuple[tuple[str, Watcher], ...] = ()
    on_pod_gone: PodWatcher | None = None  # for one that needs to hear no more than that
    needs: str = ""  # until there is an object of this kind, it hears only of that kind and of pods that go


class Cluster:
    def __init__(self, counters: Counters, controllers: Iterable[Controller]) -> None:
        self.state = state = State(counters)
        self.counters = counters
        self.pods = state.pods.rows
        self.resources = state.resources.rows
        self._memos = state.memos.rows
        self.pod_index = PodIndex(self.pods)
        self.groups = self.pod_index.groups
        self.nodes = self.pod_index.nodes
        self.index = ResourceIndex()
        self.queue, self.timers = Earliest(state.queue), Earliest(state.timers)
        state.templates.index = self.pod_index.update_template
        state.pods.index = self.pod_index.update_pod
        state.resources.index = self._index_resource
        self.events: list[Event] = []
        self.controllers = {controller.name: controller for controller in controllers}
        self._list_watchers()

    def add_controller(self, controller: Controller) -> None:
        self.controllers[controller.name] = controller
        self._list_watchers()

    def remove_controller(self, controller: Controller) -> None:
        del self.controllers[controller.name]
        self._list_watchers()

    def _list_watchers(self) -> None:
        self._told_of_pods: list[PodWatcher] = []
        self._told_of_going: list[PodWatcher] = []
        self._watchers: dict[str, list[Watcher]] = {ANY_KIND: []}
        for controller in self.controllers.values():
            idle = controller.needs and controller.needs not in self.index.by_kind
            if controller.on_pod and not idle:
                self._told_of_pods.append(controller.on_pod)
            if on_going := controller.on_pod or controller.on_pod_gone:
                self._told_of_going.append(on_going)
            for kind, watcher in controller.on:
                if not idle or kind == controller.needs:
                    self._watchers.setdefault(kind, []).append(watcher)

    def _index_resource(self, key: str, old: Resource | None, new: Resource | None) -> None:
        subject = new or old
        assert subject
        kind = subject.kind
        first = kind not in self.index.by_kind
        self.index.update(subject, old, new)
        if first or kind not in self.index.by_kind:
            self._list_watchers()
        if kind == "Node":
            self.nodes.update(subject.name, new)
        elif kind == "KubeSchedulerConfiguration":
            self.pod_index.set_profiles(read_profiles(new.body if new else {}))

    @property
    def now(self) -> int:
        return self.counters.now

    def random(self) -> int:
        """The next 64 bits of the one generator (SplitMix64), whose whole state is a counter."""
        self.counters.random = bits = (self.counters.random + 0x9E3779B97F4A7C15) & _BITS
        bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & _BITS
        bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & _BITS
        return bits ^ bits >> 31

    # Reading

    def get(self, kind: str, namespace: str, name: str) -> Resource | None:
        return self.resources.get(f"{kind}/{namespace}/{name}")

    def of_kind(self, kind: str, namespace: str | None = None) -> list[Resource]:
        index = self.index
        found = index.by_kind.get(kind) if namespace is None else index.by_namespace.get((kind, namespace))
        return oldest_first(found.values()) if found else []

    def owned_by(self, owner: Resource, kind: str) -> list[Resource]:
        return oldest_first(
            [each for each in self.index.by_owner.get(owner.uid, {}).values() if each.kind == kind]
        )

    def shape(self, pod: Pod) -> PodShape:
        return self.groups[pod.template].shape

    def shape_for(self, template: Template) -> PodShape:
        """Whether or not any pod has this template yet."""
        return self.groups[template.id].shape if template.id in self.groups else PodShape(template)

    def pods_of(self, owner_uid: str) -> list[Pod]:
        return sorted(self.pod_index.owned_by(owner_uid), key=by_serial)

    def pods_matching(self, namespace: str, selector: Selector) -> list[Pod]:
        groups = self.pod_index.matching(namespace, selector)
        return sorted([pod for group in groups for pod in group.pods.values()], key=by_serial)

    def pods_on(self, node: str) -> list[Pod]:
        """Those that hold room there: bound and not finished."""
        return sorted(self.pod_index.on_node.get(node, {}).values(), key=by_serial)

    def pods_bound_to(self, node: str) -> list[Pod]:
        """The finished ones too."""
        pods = self.pod_index.on_node.get(node, {}) | self.pod_index.ended_on.get(node, {})
        return sorted(pods.values(), key=by_serial)

    # Changing. These are plain writes: validation and admission are the API server's job.

    def put(self, new: Resource) -> Resource:
        """Store a freshly made record."""
        self.counters.version += 1
        force_setattr(new, "version", self.counters.version)
        self._tell_watchers(new.kind, self.state.resources.put(new.key, new), new)
        return new

    def set_status(self, resource: Resource, status: Json) -> Resource:
        return resource if status == resource.status else self.put(replace(resource, status=status))

    def set_spec(self, resource: Resource, spec: Json, **fields: Any) -> Resource:
        generation = resource.generation + (spec != resource.spec)
        return self.put(
            replace(resource, body=resource.body | {"spec": spec}, generation=generation, **fields)
        )

    def remove(self, old: Resource) -> None:
        self.counters.version += 1
        self.state.resources.put(old.key, None)
        for memo in Memo.__subclasses__():
            self.forget(memo, old.key)
        self._tell_watchers(old.kind, old, None)

    def _tell_watchers(self, kind: str, old: Resource | None, new: Resource | None) -> None:
        for watcher in self._watchers.get(kind, ()):
            watcher(self, old, new)
        for watcher in self._watchers[ANY_KIND]:
            watcher(self, old, new)

    def put_pod(self, new: Pod, shape: PodShape | None = None) -> Pod:
        """Store a freshly made record. Give `shape` if its template may be new."""
        if shape is None:
            shape = self.groups[new.template].shape
        elif new.template not in self.groups:
            self.pod_index.parsed = shape
            self.state.templates.put(new.template, shape.template)
        counters = self.counters
        counters.version += 1
        force_setattr(new, "version", counters.version)
        old = self.state.pods.put(new.key, new)
        if old and old.template != new.template:
            self._left_group(old)
            old = None
        for watcher in self._told_of_pods:
            watcher(self, old, new, shape)
        return new

    def remove_pod(self, old: Pod) -> None:
        self.counters.version += 1
        self.state.pods.put(old.key, None)
        self._left_group(old)

    def _left_group(self, old: Pod) -> None:
        """Watchers see a pod whose template changed as one pod going and another coming."""
        group = self.groups[old.template]
        for watcher in self._told_of_going:
            watcher(self, old, None, group.shape)
        if not group.pods:
            self.state.templates.put(old.template, None)

    def emit(self, subject: Pod | Resource, cause: Cause) -> None:
        counters = self.counters
        counters.version += 1  # an Event is an object too, and watches resume from it
        if isinstance(subject, Pod):
            self.events.append(Occurrence(counters.now, "Pod", subject.key, cause))
        else:
            self.events.append(Occurrence(counters.now, subject.kind, subject.key.partition("/")[2], cause))

    # Controllers' queues, timers and memories

    def sync(self, controller: str, key: str) -> None:
        sync = self.controllers[controller].sync
        assert sync
        sync(self, key)

    def wake(self, controller: str, key: str) -> None:
        task = f"{controller} {key}"
        if task not in self.state.queue.rows:
            self.counters.order += 1
            self.state.queue.put(task, self.counters.order)

    def is_awake(self, controller: str, key: str) -> bool:
        return f"{controller} {key}" in self.state.queue.rows

    def rest(self, controller: str, key: str) -> None:
        """For a controller that has woken itself by its own writes, and has nothing more to do."""
        self.state.queue.put(f"{controller} {key}", None)

    def wake_at(self, controller: str, key: str, at: int) -> None:
        """As in upstream's work queues, a key has one timer, and the earlier one wins."""
        task = f"{controller} {key}"
        if at < self.state.timers.rows.get(task, at + 1):
            self.state.timers.put(task, max(at, self.counters.now))

    def busy_until(self, at: int) -> None:
        """Keep the cluster from counting as settled before then, unless this is a loop repeating itself."""
        counters = self.counters
        if counters.now in (counters.acted_at, counters.news_at) and at - counters.now <= HOUR:
            counters.busy_until = max(counters.busy_until, at)

    def timer(self, controller: str, key: str) -> int | None:
        return self.state.timers.rows.get(f"{controller} {key}")

    def cancel_timer(self, controller: str, key: str) -> None:
        self.state.timers.put(f"{controller} {key}", None)

    def recall[M: Memo](self, memo: type[M], key: str) -> M | None:
        found = self._memos and self._memos.get(f"{memo.__name__} {key}")
        return found if found and isinstance(found, memo) else None

    def remember(self, key: str, memo: Memo) -> None:
        """A memo under a resource's key is forgotten with that resource."""
        if memo != self.recall(type(memo), key):
            self.state.memos.put(f"{type(memo).__name__} {key}", memo)

    def forget(self, memo: type[Memo], key: str) -> None:
        if self._memos:
            self.state.memos.put(f"{memo.__name__} {key}", None)
