"""`run`, `create` and `delete`."""

import re

from api.console.failures import Failure, misused
from api.console.line import Arguments, Flag
from api.console.session import Found, Session
from api.console.subjects import ALL, FIELD_SELECTOR, IGNORE_NOT_FOUND, SELECTOR, Wanted
from api.console.text import document, reference
from api.console.verb import Verb
from sandbox.engine.actions import Create, Delete
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json, Labels

IMAGE = Flag("image", value="IMAGE")
PORT = Flag("port", value="NUMBER")
REPLICAS = Flag("replicas", "r", "COUNT")
RESTART = Flag("restart", value="POLICY", choices=("Always", "OnFailure", "Never"))
LABELS = Flag("labels", "l", "KEY=VALUE,...")
ANNOTATIONS = Flag("annotations", value="KEY=VALUE")
ENV = Flag("env", value="KEY=VALUE")
COMMAND = Flag("command")
DRY_RUN = Flag("dry-run", value="WHERE", choices=("client",))
OUTPUT = Flag("output", "o", "FORMAT", ("yaml", "json", "name"))
FORCE = Flag("force")
GRACE_PERIOD = Flag("grace-period", value="SECONDS")
_IMMEDIATE = (
    "Warning: Immediate deletion does not wait for confirmation that the running resource has been "
    "terminated. The resource may continue to run on the cluster indefinitely."
)


def _name(verb: str, arguments: Arguments) -> str:
    if len(arguments.words) != 1:
        raise misused(verb, f"exactly one NAME is required, got {len(arguments.words)}")
    return arguments.words[0]


def _pairs(texts: list[str]) -> Labels:
    if malformed := [text for text in texts if "=" not in text]:
        raise Failure(f'expected KEY=VALUE, got "{malformed[0]}"')
    return dict(text.split("=", 1) for text in texts)


def _filled(**fields: object) -> Json:
    return {field: value for field, value in fields.items() if value}


def _container(name: str, image: str, arguments: Arguments, **fields: object) -> Json:
    port = arguments.number(PORT)
    ports = None if port is None else [{"containerPort": port}]
    return {"name": name, "image": image, "resources": {}, **_filled(ports=ports, **fields)}


def run(session: Session, arguments: Arguments) -> None:
    arguments.require(IMAGE)
    if not arguments.words:
        raise misused("run", "NAME is required for run")
    name, *words = [*arguments.words, *arguments.trailing]
    env = [{"name": key, "value": value} for key, value in _pairs(arguments.flags.get(ENV, [])).items()]
    entry = {"command" if arguments.switch(COMMAND) else "args": words}
    spec = {
        "containers": [_container(name, arguments.text(IMAGE), arguments, env=env, **entry)],
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": arguments.text(RESTART, "Always"),
    }
    labels = _pairs(arguments.items(LABELS)) or {"run": name}
    annotations = _pairs(arguments.flags.get(ANNOTATIONS, []))
    _create(session, arguments, "Pod", _filled(name=name, labels=labels, annotations=annotations), spec)


def create_deployment(session: Session, arguments: Arguments) -> None:
    arguments.require(IMAGE)
    name, images = _name("create deployment", arguments), arguments.items(IMAGE)
    if len(images) > 1 and arguments.trailing:
        raise Failure("cannot specify multiple --image options and command")
    containers = [
        _container(_named_after(each), each, arguments, command=arguments.trailing) for each in images
    ]
    for other in containers[1:]:
        other.pop("ports", None)
    replicas, labels = arguments.number(REPLICAS), {"app": name}
    spec = {
        "replicas": 1 if replicas is None else replicas,
        "selector": {"matchLabels": labels},
        "strategy": {},
        "template": {"metadata": {"labels": labels}, "spec": {"containers": containers}},
    }
    metadata = {"name": name, "labels": labels}
    _create(session, arguments, "Deployment", metadata, spec, "failed to create deployment: ")


def _named_after(image: str) -> str:
    """`registry.io/team/web_app:2` gives `web-app`."""
    return re.sub("[_.]", "-", re.split("[:@]", image.rpartition("/")[2])[0])


def create_namespace(session: Session, arguments: Arguments) -> None:
    _create(session, arguments, "Namespace", {"name": _name("create namespace", arguments)}, {})


def _create(
    session: Session, arguments: Arguments, kind_name: str, metadata: Json, spec: Json, failing: str = ""
) -> None:
    kind, name, form = KINDS[kind_name], metadata["name"], arguments.text(OUTPUT)
    if kind.namespaced and session.namespace != "default":
        metadata["namespace"] = session.namespace
    item = {
        "apiVersion": kind.api_version,
        "kind": kind.name,
        "metadata": metadata,
        "spec": spec,
        "status": {},
    }
    if not arguments.text(DRY_RUN):
        session.act(Create(item), failing)
        if created := session.named(kind, name):
            item = created.item
    if form in ("yaml", "json"):
        session.say(document(item, form))
    else:
        outcome = " created (dry run)" if arguments.text(DRY_RUN) else " created"
        session.say(reference(kind, name) + ("" if form else outcome))


def _grace(arguments: Arguments) -> int | None:
    """Only --force gives no time at all."""
    seconds = arguments.number(GRACE_PERIOD)
    if seconds is None or seconds < 0:
        return 0 if arguments.switch(FORCE) else None
    if seconds and arguments.switch(FORCE):
        raise Failure("--force and --grace-period greater than 0 cannot be specified together")
    return 0 if arguments.switch(FORCE) else max(seconds, 1)


def delete(session: Session, arguments: Arguments) -> None:
    wanted, force = Wanted.read(session, arguments, arguments.words), arguments.switch(FORCE)
    grace = _grace(arguments)
    if force:
        session.say(_IMMEDIATE)

    def delete_one(found: Found) -> None:
        target = found.target
        session.act(Delete(target, grace=grace))
        where = f" from {target.namespace} namespace" if target.namespace else ""
        session.say(f'{found.kind.qualified.lower()} "{found.name}" {"force " * force}deleted{where}')

    if not wanted.change_each(delete_one) and not wanted.by_name:
        session.say("No resources found")


_MAKING = (DRY_RUN, OUTPUT)
VERBS = [
    Verb(
        "run",
        "NAME --image IMAGE [-- ARGS...]",
        "Create a bare pod",
        run,
        (IMAGE, LABELS, ANNOTATIONS, ENV, PORT, RESTART, COMMAND, *_MAKING),
        changes=True,
    ),
    Verb(
        "create deployment",
        "NAME --image IMAGE [-- COMMAND...]",
        "Create a Deployment",
        create_deployment,
        (IMAGE, REPLICAS, PORT, *_MAKING),
        changes=True,
    ),
    Verb("create namespace", "NAME", "Create a namespace", create_namespace, _MAKING, changes=True),
    Verb(
        "delete",
        "TYPE NAME...",
        "Delete objects, and what they own",
        delete,
        (SELECTOR, FIELD_SELECTOR, ALL, FORCE, GRACE_PERIOD, IGNORE_NOT_FOUND),
        changes=True,
    ),
]
