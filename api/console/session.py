"""One line's dealings with a sandbox: what it reads, does and prints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from api.console.failures import Failure, refusal
from api.console.shapes import ConsoleReply, ObjectToEdit
from api.console.text import reference
from api.kube.catalog import Served, catalog_of
from api.kube.clock import simulated_now
from api.kube.presenting import in_full
from api.kube.reads import within
from api.kube.tables.ages import Clock
from sandbox.engine.actions import Action, Patch, Result, Target
from sandbox.engine.apiserver.lookup import named
from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.kinds import KINDS, Kind
from sandbox.engine.records import Json, Resource
from sandbox.models import Sandbox
from sandbox.store.collection import Stored, by_key
from sandbox.store.watch_cache import WatchCache

LONGEST_OUTPUT = 200_000


@dataclass
class Found:
    """An object, which is rendered only if it is looked at."""

    kind: Kind
    stored: Stored

    @cached_property
    def item(self) -> Json:
        return in_full(self.stored)

    @property
    def name(self) -> str:
        return self.stored.record.name

    @property
    def target(self) -> Target:
        return Target(self.kind.name, self.stored.record.namespace, self.name)

    def __str__(self) -> str:
        return reference(self.kind, self.name)


@dataclass
class Session:
    sandbox: Sandbox
    cluster: Cluster
    cache: WatchCache  # for what the engine does not hold: events, and the names of kinds
    namespace: str
    perform: Callable[[Action], list[Result]]
    lines: list[str] = field(default_factory=list)
    last_lines: list[str] = field(default_factory=list)
    failed: bool = False
    edit: ObjectToEdit | None = None

    # Reading

    @cached_property
    def clock(self) -> Clock:
        return Clock(simulated_now(self.sandbox))

    @cached_property
    def served(self) -> list[Served]:
        """In the order of discovery, which is the one that `get all` prints them in."""
        catalog = catalog_of(self.cache)
        kinds = {each.kind.name: each for version in catalog.values() for each in version.values()}
        lasting = (each for each in kinds.values() if "watch" in each.verbs)
        return sorted(
            lasting, key=lambda each: (each.kind.name not in KINDS, each.kind.group, each.kind.plural)
        )

    def listed(self, kind: Kind, namespace: str | None) -> list[Found]:
        """In the API's order. `None` is every namespace."""
        cluster = self.cluster
        if kind.name == "Event":
            stored = self.cache.listed(kind.name, self.cache.version)
        else:
            records = cluster.pods.values() if kind.name == "Pod" else cluster.of_kind(kind.name)
            stored = sorted((Stored.in_cluster(cluster, each) for each in records), key=by_key)
        prefix = f"{namespace}/" if namespace and kind.namespaced else ""
        return [Found(kind, each) for each in within(stored, prefix)]

    def named(self, kind: Kind, name: str) -> Found | None:
        if kind.name == "Event":
            return next((each for each in self.listed(kind, self.namespace) if each.name == name), None)
        record = named(self.cluster, kind, self.namespace, name)
        return Found(kind, Stored.in_cluster(self.cluster, record)) if record else None

    def owned_by(self, item: Json, kind: str) -> list[Resource]:
        owner = self.cluster.get(item["kind"], item["metadata"]["namespace"], item["metadata"]["name"])
        return self.cluster.owned_by(owner, kind) if owner else []

    # Changing

    def act(self, action: Action, failing: str = "") -> Result:
        """Do an action on one object. Some of kubectl's commands put words of their own before a refusal."""
        (result,) = self.perform(action)
        self.say(*(f"Warning: {warning}" for warning in result.warnings))
        if result.code >= 400:
            raise Failure(failing + result.message) if failing else refusal(result)
        return result

    def patch(self, found: Found, patch: Json, failing: str = "") -> bool:
        """Whether anything changed."""
        return not self.act(Patch(found.target, patch), failing).message.endswith("(no change)")

    # Printing

    def say(self, *lines: str) -> None:
        self.lines += lines

    def say_left_out(self, count: int) -> None:
        if count > 0:
            self.say(f"... and {count:,} more. Narrow it with a name, -n or -l, or use the real kubectl.")

    def fail(self, failure: Failure) -> None:
        self.failed = True
        self.say(str(failure))

    def fail_at_the_end(self, failure: Failure) -> None:
        self.failed = True
        self.last_lines.append(str(failure))

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        """A failure with one object does not spare the others."""
        try:
            yield
        except Failure as failure:
            self.fail(failure)

    def reply(self) -> ConsoleReply:
        output = "\n".join([*self.lines, *self.last_lines])
        if len(output) > LONGEST_OUTPUT:
            output = f"{output[:LONGEST_OUTPUT]}\n... cut off after {LONGEST_OUTPUT:,} characters."
        return ConsoleReply(output, self.failed, self.edit)
