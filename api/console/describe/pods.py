"""Pods, and the templates that they are made from."""

from api.console.describe import containers, parts
from api.console.describe.parts import Lines, fields, indented, listing, section
from api.console.session import Session
from api.kube.tables.layout import NONE, is_terminating, selector_text
from sandbox.engine.objects.conditions import condition
from sandbox.engine.records import Json

_CONTAINERS = {"Init Containers": "initContainers", "Containers": "containers"}
_PRIORITY_CLASS = {"Priority Class Name": "priorityClassName"}
_ACCOUNT = {"Service Account": "serviceAccountName"}


def pod(session: Session, item: Json) -> Lines:
    metadata, spec, status = item["metadata"], item["spec"], item["status"]
    yield from parts.identity(item)
    classes = {"Priority": "priority", **_PRIORITY_CLASS, "Runtime Class Name": "runtimeClassName"}
    yield from fields(spec, classes | _ACCOUNT)
    yield f"Node:\t{spec['nodeName']}/" if "nodeName" in spec else f"Node:\t{NONE}"
    if "startTime" in status:
        yield f"Start Time:\t{parts.date(status['startTime'])}"
    yield from parts.labels_of(item)
    yield from parts.annotations_of(item)
    if is_terminating(item) and status["phase"] not in ("Succeeded", "Failed"):
        yield f"Status:\tTerminating (lasts {session.clock.since(metadata['deletionTimestamp'])})"
        yield f"Termination Grace Period:\t{metadata['deletionGracePeriodSeconds']}s"
    else:
        yield f"Status:\t{status['phase']}"
    yield from fields(status, {"Reason": "reason", "Message": "message"})
    yield from ("IP:\t", f"IPs:\t{NONE}")  # there is no network
    yield from parts.controller(item)
    yield from fields(status, {"NominatedNodeName": "nominatedNodeName"})
    if "resources" in spec:
        yield from section("Resources", containers.resources(spec))
    yield from _containers(spec, status, "  ")
    yield from _conditions(spec, status)
    yield from _volumes(spec, "  ")
    yield f"QoS Class:\t{status['qosClass']}"
    yield from _placement(spec)
    yield from _spreads(spec)


def template(item: Json) -> Lines:
    spec = item["spec"]
    yield "Pod Template:"
    yield from _entitled(parts.labels_of(item))
    if item["metadata"].get("annotations"):
        yield from _entitled(parts.annotations_of(item))
    yield from indented(fields(spec, _ACCOUNT))
    yield from indented(_containers(spec, {}, " "))
    yield from indented(_volumes(spec, " "))
    yield from _entitled(_spreads(spec))
    yield from indented(fields(spec, _PRIORITY_CLASS))
    yield from _entitled(_placement(spec))


def _entitled(lines: Lines) -> Lines:
    """Of a listing in a template, only the line with the title is indented."""
    return (line if line.startswith("\t") else f"  {line}" for line in lines)


def _containers(spec: Json, status: Json, margin: str) -> Lines:
    for title, field in _CONTAINERS.items():
        if field in spec:
            statuses = {each["name"]: each for each in status.get(f"{field[:-1]}Statuses", ())}
            yield f"{title}:"
            for each in spec[field]:
                yield f"{margin}{each['name']}:"
                yield from indented(containers.container(each, statuses.get(each["name"])), len(margin))


def _volumes(spec: Json, margin: str) -> Lines:
    yield "Volumes:" if "volumes" in spec else f"Volumes:\t{NONE}"
    for each in spec.get("volumes", ()):
        yield f"{margin}{each['name']}:"
        yield from indented(containers.volume(each), len(margin))


def _conditions(spec: Json, status: Json) -> Lines:
    gates = [gate["conditionType"] for gate in spec.get("readinessGates", ())]
    conditions = [each["type"] for each in status.get("conditions", ())]
    for title, names in (("Readiness Gates", gates), ("Conditions", conditions)):
        if names:
            rows = (f"{name} \t{condition(status, name).get('status', NONE)} " for name in names)
            yield from section(title, ["Type\tStatus", *rows])


def _placement(spec: Json) -> Lines:
    yield from parts.pairs("Node-Selectors", spec.get("nodeSelector"))
    tolerations = sorted(spec.get("tolerations", ()), key=lambda each: each.get("key", ""))
    yield from listing("Tolerations", map(_toleration, tolerations))


def _toleration(toleration: Json) -> str:
    signs = {"key": "", "value": "=", "effect": ":"}
    words = ["".join(sign + toleration[field] for field, sign in signs.items() if field in toleration)]
    if toleration.get("operator") == "Exists":
        words.append("op=Exists")
    if "tolerationSeconds" in toleration:
        words.append(f"for {toleration['tolerationSeconds']}s")
    return " ".join(filter(None, words))


def _spreads(spec: Json) -> Lines:
    if spreads := sorted(spec.get("topologySpreadConstraints", ()), key=lambda each: each["topologyKey"]):
        yield from listing("Topology Spread Constraints", map(_spread, spreads))


def _spread(spread: Json) -> str:
    rule = "{topologyKey}:{whenUnsatisfiable} when max skew {maxSkew} is exceeded".format_map(spread)
    if "labelSelector" in spread:
        return f"{rule} for selector {selector_text(spread['labelSelector'])}"
    return rule
