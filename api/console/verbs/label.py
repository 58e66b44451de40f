"""`label` and `annotate`."""

from api.console.failures import Failure
from api.console.line import Arguments, Flag
from api.console.session import Found, Session
from api.console.subjects import ALL, SELECTOR, Wanted, subjects_and_changes
from api.console.verb import Verb
from sandbox.engine.admission.validation.fields import label_value
from sandbox.engine.records import Labels

OVERWRITE = Flag("overwrite")


def _read(session: Session, arguments: Arguments, what: str) -> tuple[Wanted, Labels, list[str]]:
    """The objects, what to set on them and what to remove."""
    words, changes = subjects_and_changes(arguments.words, what)
    added = dict(each.split("=", 1) for each in changes if "=" in each)
    removed = [each.removesuffix("-") for each in changes if "=" not in each]
    if added.keys() & removed:
        raise Failure(f"can not both modify and remove a {what} in the same command")
    return Wanted.read(session, arguments, words), added, removed


def _clashes(arguments: Arguments, present: Labels, added: Labels) -> list[str]:
    keys = (
        []
        if arguments.switch(OVERWRITE)
        else [key for key in added if present.get(key, added[key]) != added[key]]
    )
    return [f"'{key}' already has a value ({present[key]})" for key in keys]


def label(session: Session, arguments: Arguments) -> None:
    wanted, added, removed = _read(session, arguments, "label")
    for key, value in added.items():
        if reasons := label_value(value):
            raise Failure(f'invalid label value: "{key}={value}": {";".join(reasons)}')

    def label_one(found: Found) -> None:
        present = found.item["metadata"].get("labels", {})
        if clashes := _clashes(arguments, present, added):
            raise Failure(f"{clashes[0]}, and --overwrite is false")
        session.say(*(f'label "{key}" not found.' for key in removed if key not in present))
        outcome = "not labeled"
        if session.patch(found, {"metadata": {"labels": added | dict.fromkeys(removed)}}):
            outcome = (
                "unlabeled" if len(present.keys() & removed) > len(added.keys() - present) else "labeled"
            )
        session.say(f"{found} {outcome}")

    wanted.change_each(label_one)


def annotate(session: Session, arguments: Arguments) -> None:
    wanted, added, removed = _read(session, arguments, "annotation")

    def annotate_one(found: Found) -> None:
        if clashes := _clashes(arguments, found.item["metadata"].get("annotations", {}), added):
            declared = "; ".join(clashes)
            raise Failure(f"--overwrite is false but found the following declared annotation(s): {declared}")
        session.patch(found, {"metadata": {"annotations": added | dict.fromkeys(removed)}})
        session.say(f"{found} annotated")

    wanted.change_each(annotate_one)


_USAGE, _FLAGS = "TYPE NAME KEY=VALUE... KEY-...", (OVERWRITE, SELECTOR, ALL)
VERBS = [
    Verb("label", _USAGE, "Set or remove labels", label, _FLAGS, changes=True),
    Verb("annotate", _USAGE, "Set or remove annotations", annotate, _FLAGS, changes=True),
]
