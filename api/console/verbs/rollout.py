"""`rollout`: status, history, undo, restart, pause and resume."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from api.console.describe.pods import template
from api.console.failures import Failure
from api.console.line import Arguments, Flag
from api.console.session import Found, Session
from api.console.subjects import SELECTOR, Wanted
from api.console.text import aligned
from api.console.verb import Verb
from api.console.verbs.progress import PROGRESS
from api.kube.tables.layout import NONE
from sandbox.engine.controllers.deployment.rollout import HASH, REVISION, noted, same_template
from sandbox.engine.controllers.revisions import template_in
from sandbox.engine.objects.durations import timestamp
from sandbox.engine.records import Json

WATCH = Flag("watch", "w")
SHOWN_REVISION = Flag("revision", value="NUMBER")
TO_REVISION = Flag("to-revision", value="NUMBER")
_CHANGE_CAUSE = "kubernetes.io/change-cause"


class _Revision(NamedTuple):
    template: Json
    cause: str | None


def _revisions(session: Session, found: Found) -> dict[int, _Revision]:
    """By number, in order."""
    revisions = {}
    for each in session.owned_by(found.item, "ReplicaSet"):
        if number := noted(each, REVISION):
            revisions[number] = _Revision(each.spec["template"], each.annotations.get(_CHANGE_CAUSE))
    for each in session.owned_by(found.item, "ControllerRevision"):
        revisions[each.body["revision"]] = _Revision(template_in(each), each.annotations.get(_CHANGE_CAUSE))
    return dict(sorted(revisions.items()))


def _status(session: Session, arguments: Arguments, found: Found) -> None:
    progress = PROGRESS[found.kind.name](found.item)
    session.say(progress.words)
    if not progress.done and arguments.text(WATCH) != "false":
        session.say("The console does not wait: let the cluster run, and ask again.")


def _history(session: Session, arguments: Arguments, found: Found) -> None:
    revisions, title = _revisions(session, found), str(found)
    if number := arguments.number(SHOWN_REVISION):
        if number not in revisions:
            raise Failure("unable to find the specified revision")
        session.say(f"{title} with revision #{number}", *template(revisions[number].template), "")
    elif revisions:
        rows = (f"{number}\t{each.cause or NONE}" for number, each in revisions.items())
        session.say(f"{title} ", *aligned(["REVISION\tCHANGE-CAUSE", *rows]), "")
    else:
        session.say(f"{title} ", "No rollout history found.")


def _undo(session: Session, arguments: Arguments, found: Found) -> None:
    revisions, spec = _revisions(session, found), found.item["spec"]
    number = arguments.number(TO_REVISION) or _previous(found, list(revisions))
    if number not in revisions:
        raise Failure(f"unable to find specified revision {number} in history")
    if spec.get("paused"):
        advice = "resume it first with 'kubectl rollout resume' and try again"
        raise Failure(f"you cannot rollback a paused deployment; {advice}")
    earlier, cause = revisions[number]
    outcome = f"skipped rollback (current template already matches revision {number})"
    if not same_template(earlier, spec["template"]):
        metadata = earlier["metadata"] | {"labels": earlier["metadata"].get("labels", {}) | {HASH: None}}
        patch: Json = {"spec": {"template": earlier | {"$patch": "replace", "metadata": metadata}}}
        if found.kind.name == "Deployment":
            patch["metadata"] = {"annotations": {_CHANGE_CAUSE: cause}}
        session.patch(found, patch)
        outcome = "rolled back"
    session.say(f"{found} {outcome}")


def _previous(found: Found, numbers: list[int]) -> int:
    if len(numbers) > 1:
        return numbers[-2]
    if found.kind.name == "Deployment":
        raise Failure(f'no rollout history found for deployment "{found.name}"')
    raise Failure("no last revision to roll back to")


def _cannot(found: Found, why: str) -> Failure:
    return Failure(f'{found.kind.resource} "{found.name}" {why}')


def _restart(session: Session, arguments: Arguments, found: Found) -> None:
    if found.item["spec"].get("paused"):
        raise _cannot(found, "can't restart paused deployment (run rollout resume first)")
    mark = {"annotations": {"kubectl.kubernetes.io/restartedAt": timestamp(session.cluster.now)}}
    if not session.patch(found, {"spec": {"template": {"metadata": mark}}}):
        raise _cannot(found, "was restarted within this simulated second: let the cluster run first")
    session.say(f"{found} restarted")


def _set_paused(session: Session, arguments: Arguments, found: Found, *, paused: bool) -> None:
    if found.kind.name != "Deployment":
        raise _cannot(found, f"{'pausing' if paused else 'resuming'} is not supported")
    if not session.patch(found, {"spec": {"paused": paused or None}}):
        raise _cannot(found, "is already paused" if paused else "is not paused")
    session.say(f"{found} {'paused' if paused else 'resumed'}")


def _verb(
    name: str,
    summary: str,
    do: Callable[[Session, Arguments, Found], None],
    *flags: Flag,
    changes: bool = True,
) -> Verb:
    def run(session: Session, arguments: Arguments) -> None:
        wanted = Wanted.read(session, arguments, arguments.words)
        if others := [kind for kind, _ in wanted.subjects if kind.name not in PROGRESS]:
            raise Failure(f"{others[0].plural} have no rollouts; deployments, daemonsets and statefulsets do")
        if not wanted.for_each(partial(do, session, arguments)):
            wanted.say_nothing_found()

    return Verb(f"rollout {name}", "TYPE [NAME]", summary, run, (*flags, SELECTOR), changes, tuple(PROGRESS))


VERBS = [
    _verb("status", "Say how far a rollout has come", _status, WATCH, changes=False),
    _verb("history", "List a workload's revisions", _history, SHOWN_REVISION, changes=False),
    _verb("undo", "Go back to an earlier revision", _undo, TO_REVISION),
    _verb("restart", "Replace every pod, by a rollout", _restart),
    _verb("pause", "Hold a Deployment's rollouts", partial(_set_paused, paused=True)),
    _verb("resume", "Let them go on", partial(_set_paused, paused=False)),
]
