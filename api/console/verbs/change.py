"""`scale` and `set`."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from api.console.failures import Failure, from_server
from api.console.line import Arguments, Flag
from api.console.session import Found, Session
from api.console.subjects import ALL, SELECTOR, Wanted, subjects_and_changes
from api.console.verb import Verb
from sandbox.advice.manifests import template_in, with_path
from sandbox.engine.objects.kinds import SCALABLE, WORKLOADS, template_path
from sandbox.engine.objects.quantity import canonical
from sandbox.engine.records import Json

REPLICAS = Flag("replicas", value="COUNT")
CURRENT_REPLICAS = Flag("current-replicas", value="COUNT")
CONTAINERS = Flag("containers", "c", "NAME")
REQUESTS = Flag("requests", value="cpu=AMOUNT,memory=AMOUNT")
LIMITS = Flag("limits", value="cpu=AMOUNT,memory=AMOUNT")
_WITH_CONTAINERS = ("Pod", *WORKLOADS)


def scale(session: Session, arguments: Arguments) -> None:
    arguments.require(REPLICAS)
    replicas, expected = arguments.number(REPLICAS), arguments.number(CURRENT_REPLICAS)
    if replicas is None or replicas < 0:
        raise Failure("The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0")

    def scale_one(found: Found) -> None:
        if found.kind.name not in SCALABLE:
            raise from_server("NotFound", "the server could not find the requested resource")
        if expected not in (None, present := found.item["spec"]["replicas"]):
            raise Failure(f"Expected replicas to be {expected}, was {present}")
        session.patch(found, {"spec": {"replicas": replicas}})
        session.say(f"{found} scaled")

    if not Wanted.read(session, arguments, arguments.words).change_each(scale_one) and not session.failed:
        raise Failure("no objects passed to scale")


def _set(wanted: Wanted, patch_of: Callable[[Json], Json], what: str, failing: str) -> None:
    """`patch_of` makes a patch to a pod's spec from that spec."""

    def set_one(found: Found) -> None:
        kind = found.kind
        if kind.name not in _WITH_CONTAINERS:
            raise Failure(
                f"{kind.plural}/{found.name} the object is not a pod or does not have a pod template"
            )
        pod_patch = {"spec": patch_of(template_in(found.item)["spec"])}
        patch = with_path({}, template_path(kind.name), pod_patch)
        if wanted.session.patch(found, patch, failing):
            wanted.session.say(f"{found} {what} updated")

    wanted.change_each(set_one)


def _each_container(spec: Json, change_of: Callable[[str], Json]) -> Json:
    """Every container is named, since a patch's order becomes the list's."""
    return {
        field: [{"name": each["name"], **change_of(each["name"])} for each in spec[field]]
        for field in ("initContainers", "containers")
        if field in spec
    }


def _names(spec: Json) -> list[str]:
    return [each["name"] for each in (*spec.get("initContainers", ()), *spec["containers"])]


def set_image(session: Session, arguments: Arguments) -> None:
    words, changes = subjects_and_changes(arguments.words, "image")
    images = {name: image for name, _, image in (each.partition("=") for each in changes)}

    def patch_of(spec: Json) -> Json:
        if missing := sorted(images.keys() - {"*", *_names(spec)}):
            raise Failure(f'unable to find container named "{missing[0]}"')
        chosen = {name: images.get(name, images.get("*")) for name in _names(spec)}
        return _each_container(spec, lambda name: {} if chosen[name] is None else {"image": chosen[name]})

    _set(
        Wanted.read(session, arguments, words),
        patch_of,
        "image",
        "failed to patch image update to pod template: ",
    )


def set_resources(session: Session, arguments: Arguments) -> None:
    resources = {
        flag.name: _amounts(arguments.items(flag)) for flag in (REQUESTS, LIMITS) if arguments.items(flag)
    }
    if not resources:
        raise Failure("you must specify an update to requests or limits (in the form of --requests/--limits)")
    pattern = arguments.text(CONTAINERS, "*")

    def patch_of(spec: Json) -> Json:
        chosen = [name for name in _names(spec) if fnmatchcase(name, pattern)]
        if not chosen:
            raise Failure(f"unable to find container named {pattern}")
        return _each_container(spec, lambda name: {"resources": resources} if name in chosen else {})

    failing = "failed to patch resources update to pod template "
    _set(Wanted.read(session, arguments, arguments.words), patch_of, "resource requirements", failing)


def _amounts(texts: list[str]) -> dict[str, str]:
    amounts = {}
    for text in texts:
        if text.count("=") != 1:
            raise Failure(f"Invalid argument syntax {text}, expected <resource>=<value>")
        resource, amount = text.split("=")
        try:
            amounts[resource] = canonical(amount)
        except ValueError as error:
            raise Failure(str(error)) from None
    return amounts


VERBS = [
    Verb(
        "scale",
        "TYPE NAME --replicas COUNT",
        "Set a workload's number of replicas",
        scale,
        (REPLICAS, CURRENT_REPLICAS, SELECTOR, ALL),
        changes=True,
        kinds=SCALABLE,
    ),
    Verb(
        "set image",
        "TYPE NAME CONTAINER=IMAGE...",
        "Change containers' images",
        set_image,
        (SELECTOR, ALL),
        changes=True,
        kinds=_WITH_CONTAINERS,
    ),
    Verb(
        "set resources",
        "TYPE NAME --requests ... --limits ...",
        "Change containers' requests and limits",
        set_resources,
        (REQUESTS, LIMITS, CONTAINERS, SELECTOR, ALL),
        changes=True,
        kinds=WORKLOADS,
    ),
]
