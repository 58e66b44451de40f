"""`taint`, `cordon`, `uncordon` and `drain`."""

from functools import partial

from api.console.failures import Failure, misused
from api.console.line import Arguments, Flag
from api.console.session import Found, Session
from api.console.subjects import ALL, SELECTOR, Wanted, subjects_and_changes
from api.console.verb import Verb
from api.console.verbs.label import OVERWRITE
from sandbox.engine.actions import Drain
from sandbox.engine.controllers.drain import WITH_LOCAL_STORAGE, WITHOUT_CONTROLLER, Draining
from sandbox.engine.errors import aggregate
from sandbox.engine.objects.placement import Taint
from sandbox.engine.records import Json, Pod

IGNORE_DAEMONSETS = Flag("ignore-daemonsets")
DELETE_EMPTYDIR_DATA = Flag("delete-emptydir-data")
FORCE = Flag("force")
_EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
# The flag that a drain needs for each sort of pod, its refusal without it, and its warning with it.
_CONSENTS = {
    IGNORE_DAEMONSETS: (
        "DaemonSet-managed Pods (use --ignore-daemonsets to ignore)",
        "ignoring DaemonSet-managed Pods",
    ),
    DELETE_EMPTYDIR_DATA: (WITH_LOCAL_STORAGE, ""),
    FORCE: (WITHOUT_CONTROLLER, "deleting Pods that declare no controller"),
}


def _only_nodes(wanted: Wanted) -> Wanted:
    for kind, _ in wanted.subjects:
        if kind.name != "Node":
            raise Failure(f"invalid resource type {kind.name.lower()}, only node types are supported")
    return wanted


def _nodes(verb: str, session: Session, arguments: Arguments) -> Wanted:
    if not arguments.words and not arguments.text(SELECTOR):
        raise misused(verb, f"USAGE: {verb} NODE [flags]")
    words = [word if "/" in word else f"node/{word}" for word in arguments.words]
    return _only_nodes(Wanted.read(session, arguments, words or ["nodes"]))


def _read_taint(text: str, *, needs_effect: bool) -> Taint:
    pair, _, effect = text.partition(":")
    if effect and effect not in _EFFECTS:
        raise misused("taint", f"invalid taint effect: {effect}, unsupported taint effect")
    if needs_effect and not effect:
        raise misused("taint", f"invalid taint spec: {text}, expected KEY=VALUE:EFFECT or KEY:EFFECT")
    key, _, value = pair.partition("=")
    return Taint(key, effect, value)


def _is_meant(written: Taint, present: Json) -> bool:
    return bool(written.key == present["key"] and written.effect in ("", present["effect"]))


def taint(session: Session, arguments: Arguments) -> None:
    words, changes = subjects_and_changes(arguments.words, "taint", sign=":")
    added = [_read_taint(each, needs_effect=True) for each in changes if not each.endswith("-")]
    removed = [_read_taint(each[:-1], needs_effect=False) for each in changes if each.endswith("-")]

    def taint_one(node: Found) -> None:
        present = node.item["spec"].get("taints", [])
        clashes = [each.key for each in added if any(_is_meant(each, old) for old in present)]
        if clashes and not arguments.switch(OVERWRITE):
            already = f"already has {','.join(clashes)} taint(s) with same effect(s)"
            raise Failure(f"node {node.name} {already} and --overwrite is false")
        for each in removed:
            if not any(_is_meant(each, old) for old in present):
                raise Failure(f'taint "{str(each).removesuffix(":")}" not found')
        kept = [old for old in present if not any(_is_meant(each, old) for each in (*added, *removed))]
        session.patch(node, {"spec": {"taints": [*(each._asdict() for each in added), *kept]}})
        outcome = "tainted" if added else "untainted"
        if (added and removed) or arguments.switch(OVERWRITE):
            outcome = "modified"
        session.say(f"{node} {outcome}")

    _only_nodes(Wanted.read(session, arguments, words)).change_each(taint_one)


def _set_cordon(session: Session, node: Found, *, closed: bool) -> None:
    already = node.item["spec"].get("unschedulable", False) == closed
    if not already:
        session.patch(node, {"spec": {"unschedulable": closed or None}})
    session.say(f"{node} {'already ' * already}{'cordoned' if closed else 'uncordoned'}")


def cordon(session: Session, arguments: Arguments) -> None:
    _nodes("cordon", session, arguments).change_each(partial(_set_cordon, session, closed=True))


def uncordon(session: Session, arguments: Arguments) -> None:
    _nodes("uncordon", session, arguments).change_each(partial(_set_cordon, session, closed=False))


def drain(session: Session, arguments: Arguments) -> None:
    nodes = _nodes("drain", session, arguments)
    nodes.change_each(partial(_set_cordon, session, closed=True))
    if not session.failed:
        nodes.change_each(partial(_drain_one, session, arguments))


def _drain_one(session: Session, arguments: Arguments, node: Found) -> None:
    cluster = session.cluster
    pods = sorted(cluster.pods_bound_to(node.name), key=lambda pod: pod.key)
    _check_consent(session, arguments, node.name, pods)
    session.act(Drain(node.target, arguments.switch(FORCE), arguments.switch(DELETE_EMPTYDIR_DATA)))
    draining = cluster.recall(Draining, f"Node//{node.name}")
    held = [pod for pod in pods if draining and pod.key in draining.held]
    evicted = [
        pod for pod in pods if pod.key not in cluster.pods or cluster.pods[pod.key].deleted is not None
    ]
    session.say(*(f"evicting pod {pod.key}" for pod in pods if pod in held or pod in evicted))
    for pod in held:
        session.say(
            f'error when evicting pods/"{pod.name}" -n "{pod.namespace}" (will retry after 5s): '
            "Cannot evict pod as it would violate the pod's disruption budget."
        )
    session.say(*(f"pod/{pod.name} evicted" for pod in evicted))
    if held:
        session.say(f"The drain goes on retrying while the cluster runs, until {node.name} is uncordoned.")
    else:
        session.say(f"{node} drained")


def _check_consent(session: Session, arguments: Arguments, node: str, pods: list[Pod]) -> None:
    refused: dict[str, list[str]] = {}
    warned: dict[str, list[str]] = {}
    for pod in pods:
        for flag in _flags_needed(session, pod):
            refusal, warning = _CONSENTS[flag]
            if not arguments.switch(flag):
                refused.setdefault(f"cannot delete {refusal}", []).append(pod.key)
                break
            if warning:
                warned.setdefault(warning, []).append(pod.key)
    if problems := _listed(refused):
        headline = f'unable to drain node "{node}" due to error: {aggregate(problems)}, continuing command...'
        raise Failure("\n".join([headline, "There are pending nodes to be drained:", f" {node}", *problems]))
    if warned:
        session.say(f"Warning: {'; '.join(_listed(warned))}")


def _listed(pods_by_reason: dict[str, list[str]]) -> list[str]:
    return [f"{reason}: {', '.join(keys)}" for reason, keys in pods_by_reason.items()]


def _flags_needed(session: Session, pod: Pod) -> list[Flag]:
    shape = session.cluster.shape(pod)
    if pod.finished or shape.static:
        return []
    if shape.owner and shape.owner.kind == "DaemonSet":
        return [IGNORE_DAEMONSETS]
    needs = {DELETE_EMPTYDIR_DATA: shape.empty_dirs, FORCE: not shape.owner}
    return [flag for flag, needed in needs.items() if needed]


_node_verb = partial(Verb, changes=True, kinds=("Node",))
VERBS = [
    _node_verb(
        "taint",
        "TYPE NAME KEY=VALUE:EFFECT... KEY-...",
        "Add or remove a node's taints",
        taint,
        (OVERWRITE, SELECTOR, ALL),
    ),
    _node_verb("cordon", "NODE", "Keep new pods off a node", cordon, (SELECTOR,)),
    _node_verb("uncordon", "NODE", "Let pods onto a node again", uncordon, (SELECTOR,)),
    _node_verb("drain", "NODE", "Cordon a node and evict its pods", drain, (*_CONSENTS, SELECTOR)),
]
