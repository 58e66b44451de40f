"""The shell commands that do an action on a real cluster."""

import json
import shlex
import textwrap
from collections.abc import Sequence

from msgspec.structs import replace

from sandbox.advice.types import Advice, Problem
from sandbox.engine import actions
from sandbox.engine.actions import Action, Target
from sandbox.engine.apiserver.lookup import kind_for
from sandbox.engine.objects.kinds import SINGLETONS
from sandbox.engine.objects.masks import MASK
from sandbox.engine.records import Json
from sandbox.engine.simulation import Simulation
from sandbox.formats.actions import read_action
from sandbox.formats.yaml_out import to_yaml

_ROLLED_OUT = ("deployment", "statefulset", "daemonset")


def kubectl(sim: Simulation, action: Json) -> list[str]:
    """For a POSIX shell. What kubectl cannot do is a comment, and what only a sandbox has is left out."""
    parsed = read_action(action)
    if isinstance(parsed, actions.Apply):
        return _apply(parsed.objects)
    if not isinstance(parsed, actions.Aimed):
        return []
    target = parsed.target
    kind = kind_for(sim.cluster, target.kind)
    if kind.name in SINGLETONS:
        return []
    names = [target.name] if target.name else [each["metadata"]["name"] for each in sim.find(target)]
    scope = ["-n", target.namespace] if kind.namespaced else []
    word = kind.qualified.lower() if "." in kind.name else kind.name.lower()
    return [command for name in names if (command := _change(parsed, target, [word, name, *scope]))]


def guarded(commands: list[str]) -> list[str]:
    """Run as they are, they would put masks in place of the real values, perhaps after a delete."""
    if not any(map(MASK.search, commands)):
        return commands
    warning = _comment(
        "The import hid the values shown as masked-…. Put the real ones back before you run this."
    )
    return [warning, *(textwrap.indent(command, "# ", lambda line: True) for command in commands)]


def aimed_at(advice: Advice, flags: Sequence[str]) -> Advice:
    """With flags such as --context, so that no command reaches another cluster than the one it is for."""

    def aimed(problem: Problem) -> Problem:
        fixes = [
            replace(
                fix, commands=tuple(each.replace("kubectl ", f"{_line(*flags)} ", 1) for each in fix.commands)
            )
            for fix in problem.fixes
        ]
        return replace(problem, fixes=tuple(fixes))

    return replace(
        advice, problems=tuple(map(aimed, advice.problems)), forecasts=tuple(map(aimed, advice.forecasts))
    )


def wait_until_gone(namespace: str, pod: str) -> str:
    return _line("wait", "--for=delete", f"pod/{pod}", "-n", namespace, "--timeout=10m")


def _change(action: Action, target: Target, subject: list[str]) -> str:
    word, name = subject[:2]
    match action:
        case actions.Patch(patch=patch):
            return _patch(subject, patch)
        case actions.Resize(patch=patch):
            return _line("patch", *subject, "--subresource", "resize", "-p", _compact(patch))
        case actions.Delete(force=force):
            return _line("delete", *subject, *(["--force", "--grace-period=0"] if force else []))
        case actions.Evict():
            eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
            path = f"/api/v1/namespaces/{target.namespace}/pods/{name}/eviction"
            return f"echo {shlex.quote(_compact(eviction))} | {_line('create', '--raw', path, '-f', '-')}"
        case actions.Bind(node=node):
            metadata = {"name": name, "namespace": target.namespace}
            binding = {"apiVersion": "v1", "kind": "Binding", "metadata": metadata}
            return _fed("create", [binding | {"target": {"kind": "Node", "name": node}}])
        case actions.Drain():
            flags = {"--force": action.force, "--delete-emptydir-data": action.delete_emptydir_data}
            return _line("drain", name, "--ignore-daemonsets", *[flag for flag in flags if flags[flag]])
        case actions.Fail():
            return _comment(f"Stop the kubelet of the {word} {name}, or cut its network.")
        case actions.Recover():
            return _comment(f"Bring the {word} {name} back up.")
    return ""


def _patch(subject: list[str], patch: Json) -> str:
    word, name = subject[:2]
    spec = patch["spec"] if list(patch) == ["spec"] and isinstance(patch["spec"], dict) else {}
    if word == "node" and list(spec) == ["unschedulable"]:
        return _line("cordon" if spec["unschedulable"] else "uncordon", name)
    if list(spec) == ["replicas"]:
        return _line("scale", *subject, f"--replicas={spec['replicas']}")
    if word in _ROLLED_OUT and (command := _rollout(subject, spec)):
        return command
    # Custom resources, whose word has their group in it, take no strategic merge patch.
    return _line("patch", *subject, *(["--type", "merge"] if "." in word else []), "-p", _compact(patch))


def _rollout(subject: list[str], spec: Json) -> str:
    """The short command for a patch that only restarts, or only sets one image."""
    word, name, *scope = subject
    if _nothing_but(spec, "template", "metadata", "annotations", "kubectl.kubernetes.io/restartedAt"):
        return _line("rollout", "restart", f"{word}/{name}", *scope)
    match _nothing_but(spec, "template", "spec", "containers"):
        case [{"name": str(container), "image": str(image), **more}] if not more:
            return _line("set", "image", f"{word}/{name}", f"{container}={image}", *scope)
    return ""


def _nothing_but(value: object, *path: str) -> object:
    """What lies at the end of the path, unless there is anything beside it on the way."""
    for key in path:
        value = value[key] if isinstance(value, dict) and list(value) == [key] else None
    return value


def _apply(objects: list[Json]) -> list[str]:
    machines = [each for each in objects if each.get("kind") == "Node"]
    rest = [each for each in objects if each.get("kind") not in ("Node", *SINGLETONS)]
    return [*map(_machine, machines), *([_fed("apply", rest)] if rest else [])]


def _machine(node: Json) -> str:
    """A Node object with no machine behind it would run nothing."""
    status, labels = node.get("status") or {}, (node.get("metadata") or {}).get("labels") or {}
    side = "allocatable" if "allocatable" in status else "capacity"
    labelled = f", labelled {_pairs(labels)}" if labels else ""
    return _comment(f"Join a machine to the cluster with {side} {_pairs(status.get(side, {}))}{labelled}.")


def _pairs(values: Json) -> str:
    return ",".join(f"{key}={value}" for key, value in values.items())


def _comment(text: str) -> str:
    return "# " + " ".join(text.split())


def _compact(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))


def _line(*words: str) -> str:
    return shlex.join(["kubectl", *words])


def _fed(verb: str, objects: list[Json]) -> str:
    """The quotes keep the shell from expanding anything, and YAML indents any line of text that says EOF."""
    return f"kubectl {verb} -f - <<'EOF'\n" + "---\n".join(map(to_yaml, objects)) + "EOF"
