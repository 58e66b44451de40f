"""From what files hold to actions: the exports first and as one, then each argument's manifests and usage."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sandbox.engine.actions import Action, Apply, Import
from sandbox.engine.events.wording import listed
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation
from sandbox.formats import nodes
from sandbox.formats.errors import InputError, in_file
from sandbox.formats.releases import HOOK, Identity, Known, annotations_of, release
from sandbox.formats.scenarios import Scenario, is_scenario, scenario_of
from sandbox.formats.sources import Source, is_live, is_metrics

DEFAULT_NODES = "3x4cpu,16Gi"


@dataclass(frozen=True)
class Assumptions:
    namespace: str | None = None  # for objects that name none
    nodes: Sequence[str] = ()  # to add
    default_nodes: bool = True  # if there would be none
    make_namespaces: bool = True


@dataclass
class Plan:
    groups: list[list[Action]] = field(default_factory=list)  # the cluster is to settle between these
    notices: list[str] = field(default_factory=list)
    missing_namespaces: list[str] = field(default_factory=list)  # if they were not to be made


@dataclass
class _Sorted:
    exported: list[Json] = field(default_factory=list)
    manifests: list[Json] = field(default_factory=list)
    usage: list[Json] = field(default_factory=list)


def scenario_from(
    arguments: Sequence[Sequence[Source]], assumptions: Assumptions
) -> tuple[Scenario, list[str]]:
    """The scenario that they hold, or one that loads them into a new cluster; and what was assumed."""
    sources = [source for argument in arguments for source in argument]
    for source in sources:
        if any(map(is_scenario, source.documents)):
            with in_file(source.name):
                if len(sources) > 1 or assumptions.nodes:
                    raise InputError("a scenario is played by itself, without other files or nodes")
                unmoved = "A scenario's objects stay in the namespaces that it gives them."
                return scenario_of(source.documents), [unmoved] * bool(assumptions.namespace)
    made = plan(arguments, assumptions, known_in(Simulation.new()))
    return Scenario(tuple(action for group in made.groups for action in group)), made.notices


def known_in(sim: Simulation) -> Known:
    cluster = sim.cluster
    known = {
        Identity(r.kind, r.namespace, r.name): r.annotations
        for r in cluster.resources.values()
        if not r.owner
    }
    for group in cluster.pod_index.by_owner.get("", {}).values():
        known |= {
            Identity("Pod", pod.namespace, pod.name): group.shape.template.annotations
            for pod in group.pods.values()
        }
    return known


def plan(arguments: Sequence[Sequence[Source]], assumptions: Assumptions, known: Known) -> Plan:
    made, parts = Plan(), [_sort(sources, assumptions.namespace) for sources in arguments]
    if not any(part.exported or part.manifests or part.usage for part in parts):
        names = [source.name for sources in arguments for source in sources]
        raise InputError("there are no objects to apply", file=listed(names))
    made.notices += [line for sources in arguments for source in sources for line in source.unread()]
    if exported := _take_exported(parts):
        made.groups.append([Import(exported)])
        known = known | _known_from(exported)
    _add_nodes(made, assumptions, known, [item for part in parts for item in part.manifests], bool(exported))
    for part in parts:
        if part.manifests:
            _add_namespaces(made, assumptions, known, part.manifests)
            made.groups += release(part.manifests, known, made.notices)
            known = known | _known_from(part.manifests)
        if part.usage:
            made.groups.append([Import(part.usage)])
    return made


def _sort(sources: Sequence[Source], namespace: str | None) -> _Sorted:
    """One workload that was read from a cluster and edited is a manifest, though it has a UID."""
    part = _Sorted(usage=[item for source in sources for item in source.readings])
    documents = [document for source in sources for document in source.by_document()]
    holds_an_export = any(
        is_live(item) and (is_list or item["kind"] in ("Pod", "Node"))
        for is_list, objects in documents
        for item in objects
    )
    for _, objects in documents:
        exported = holds_an_export and any(map(is_live, objects))
        for item in objects:
            if is_metrics(item):
                part.usage.append(item)
            elif exported:
                part.exported.append(item)
            else:
                part.manifests.append(_in_namespace(item, namespace))
    return part


def _in_namespace(item: Json, namespace: str | None) -> Json:
    metadata = item.get("metadata")
    if (
        namespace
        and Identity.of(item).namespace
        and isinstance(metadata, dict)
        and not metadata.get("namespace")
    ):
        return item | {"metadata": metadata | {"namespace": namespace}}
    return item


def _take_exported(parts: list[_Sorted]) -> list[Json]:
    """With the usage that comes before any manifest, and the written Nodes that exported pods run on."""
    exported = [item for part in parts for item in part.exported]
    if not exported:
        return []
    named = {
        item["spec"].get("nodeName")
        for item in exported
        if item["kind"] == "Pod"
        and isinstance(item.get("spec"), dict)
        and isinstance(item["spec"].get("nodeName"), str)
    }
    lacking = {Identity("Node", "", name) for name in named} - {
        Identity.of(item) for item in exported if item["kind"] == "Node"
    }
    leading = True
    for part in parts:
        exported += [item for item in part.manifests if Identity.of(item) in lacking]
        part.manifests = [item for item in part.manifests if Identity.of(item) not in lacking]
        leading = leading and not part.manifests
        if leading or part.exported:
            exported, part.usage = exported + part.usage, []
    return exported


def _known_from(objects: Sequence[Json]) -> Known:
    known: Known = {}
    for item in objects:
        identity, metadata = Identity.of(item), item.get("metadata")
        if not is_metrics(item) and not (isinstance(metadata, dict) and metadata.get("ownerReferences")):
            known[identity] = annotations_of(item)
        if identity.namespace and is_live(item):
            known.setdefault(Identity("Namespace", "", identity.namespace), {})
    return known


def _add_nodes(
    made: Plan, assumptions: Assumptions, known: Known, manifests: list[Json], imports: bool
) -> None:
    taken = [each.name for each in (*known, *map(Identity.of, manifests)) if each.kind == "Node"]
    has_pods = imports and any(item["kind"] == "Pod" for item in _first_import(made))
    specs = assumptions.nodes
    if not specs and not taken and not has_pods and assumptions.default_nodes:
        specs = [DEFAULT_NODES]
        made.notices.append("The input has no Node, so 3 were added, each with 4 CPUs and 16Gi of memory.")
    if added := nodes.read_nodes(specs, taken):
        made.groups.insert(int(has_pods), [Apply(added, like_kubectl=True)])
        made.notices += [nodes.NOMINAL] * any(map(nodes.is_hosted, added))


def _first_import(made: Plan) -> list[Json]:
    action = made.groups[0][0]
    assert isinstance(action, Import)
    return action.objects


def _add_namespaces(made: Plan, assumptions: Assumptions, known: Known, manifests: list[Json]) -> None:
    """One that the manifests define only further down is made early, and is no assumption."""
    identities = list(map(Identity.of, manifests))
    defined: set[str] = set()
    needed: dict[str, None] = {}
    for item, each in zip(manifests, identities, strict=True):
        if each.kind == "Namespace":
            defined.add(each.name)
        ready = each.namespace in defined and HOOK not in annotations_of(item)
        if each.namespace and not ready and Identity("Namespace", "", each.namespace) not in known:
            needed[each.namespace] = None
    assumed = [name for name in needed if name not in defined]
    if assumed and not assumptions.make_namespaces:
        made.missing_namespaces += assumed
        needed = {name: None for name in needed if name in defined}
    elif assumed:
        which = (
            f"namespaces {listed(assumed)}, which were"
            if assumed[1:]
            else f"namespace {assumed[0]}, which was"
        )
        made.notices.append(f"The manifests assume the {which} created first.")
    if needed:
        version = KINDS["Namespace"].api_version
        made.groups.append(
            [
                Apply(
                    [
                        {"apiVersion": version, "kind": "Namespace", "metadata": {"name": name}}
                        for name in needed
                    ]
                )
            ]
        )
