"""What a step of history is called."""

from collections import Counter
from collections.abc import Sequence

from sandbox.engine import actions
from sandbox.engine.actions import Action, Result
from sandbox.engine.events.wording import listed, plural

LONGEST = 200
_MOST_NAMED = 3
_WORDS: dict[type[Action], tuple[str, str]] = {
    actions.Apply: ("Applied", "apply"),
    actions.Import: ("Imported", "import"),
    actions.Create: ("Created", "create"),
    actions.Delete: ("Deleted", "delete"),
    actions.Resize: ("Resized", "resize"),
    actions.Evict: ("Evicted", "evict"),
    actions.Bind: ("Bound", "bind"),
    actions.Finish: ("Ended", "end"),
    actions.Use: ("Set the usage of", "set the usage of"),
    actions.Drain: ("Drained", "drain"),
    actions.Fail: ("Cut off", "cut off"),
    actions.Recover: ("Brought back", "bring back"),
}
_OTHER_WORDS = ("Changed", "change")


def label_of(action: Action, results: Sequence[Result]) -> str:
    """Such as `Scaled Deployment web to 5`, or `Could not apply Pod big`."""
    done, to_do = _WORDS.get(type(action), _OTHER_WORDS)
    accepted = [result for result in results if result.code < 400]
    if not results:
        return f"Found nothing to {to_do}"
    if not accepted:
        return _one_line(f"Could not {to_do} {_objects(results)}")
    label = _particular(action, _objects(accepted)) or f"{done} {_objects(accepted)}"
    refused = len(results) - len(accepted)
    return _one_line(f"{label}; {refused:,} refused" if refused else label)


def _particular(action: Action, objects: str) -> str:
    match action:
        case actions.Patch(subresource="resize") | actions.Replace(subresource="resize"):
            return f"Resized {objects}"
        case actions.Bind(node=node):
            return f"Bound {objects} to {node}"
        case actions.Patch(patch={"spec": dict(spec), **others}) if len(spec) == 1 and not others:
            if "unschedulable" in spec:
                return f"{'Cordoned' if spec['unschedulable'] else 'Uncordoned'} {objects}"
            if spec.get("replicas") is not None:
                return f"Scaled {objects} to {spec['replicas']}"
    return ""


def _objects(results: Sequence[Result]) -> str:
    if len(results) <= _MOST_NAMED:
        return listed([f"{result.kind} {result.name}".strip() for result in results])
    kinds = Counter(result.kind for result in results)
    if len(kinds) > _MOST_NAMED or any(kind.endswith(("s", "y")) for kind in kinds):
        return plural(len(results), "object")
    return listed([plural(count, kind) for kind, count in kinds.items()])


def _one_line(label: str) -> str:
    """A refused name can be any text at all."""
    shown = "".join(character if character.isprintable() else " " for character in label[: LONGEST + 1])
    return shown if len(shown) <= LONGEST else shown[: LONGEST - 1] + "…"
