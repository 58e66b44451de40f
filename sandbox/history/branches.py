"""Two branches of history, in one sandbox or in forks of it, and the moment at which they parted."""

from functools import cache
from typing import NamedTuple

from sandbox.advice.compare import compare
from sandbox.advice.types import Answer
from sandbox.engine.objects.durations import format_duration
from sandbox.history import past
from sandbox.models import JournalEntry, Sandbox
from sandbox.store import line


class Branch(NamedTuple):
    name: str
    sandbox: Sandbox
    point: past.Point


class _Stretch(NamedTuple):
    sandbox_id: str
    revisions: range


class _Quiet(NamedTuple):
    until: int  # the time to which nobody acts on this revision
    sandbox_id: str
    revision: int


def name_for(sandbox: Sandbox, revision: int | None, now: int | None, *, own: bool) -> str:
    if revision is not None:
        moment = f"revision {revision}"
    else:
        moment = "now" if now is None else f"at {format_duration(now)}"
    return moment.capitalize() if own else f"Sandbox {sandbox.id}, {moment}"


def side_by_side(left: Branch, right: Branch) -> Answer:
    load = cache(past.load)  # one side is often the other's origin
    one, other = load(left.sandbox, left.point), load(right.sandbox, right.point)
    parted = parting(left, right)
    return compare(one, other, (left.name, right.name), load(*parted) if parted else None)


def parting(left: Branch, right: Branch) -> tuple[Sandbox, past.Point] | None:
    """The last moment that both went through, if they are related at all."""
    lineages = _lineage(left), _lineage(right)
    shared = _last_shared(*lineages)
    if shared is None:
        return None
    # Past that revision, they still agree until someone acts on either, or one of them ends.
    quiet = min(_last_quiet(left, lineages[0], *shared), _last_quiet(right, lineages[1], *shared))
    if JournalEntry.objects.filter(sandbox=shared[0], revision=shared[1], clock__lt=quiet.until).exists():
        return Sandbox.objects.get(id=quiet.sandbox_id), past.Point(quiet.revision, quiet.until)
    return Sandbox.objects.get(id=shared[0]), past.Point(shared[1])


def _lineage(branch: Branch) -> list[_Stretch]:
    """Latest first, back through the sandboxes that it was forked from."""
    sandbox, revision, stretches = branch.sandbox, branch.point.revision, []
    while True:
        stretches += [_Stretch(sandbox.id, span) for span in line.up_to(sandbox.id, revision).spans]
        if sandbox.parent is None:
            return stretches
        sandbox, revision = sandbox.parent, sandbox.parent_revision


def _last_shared(left: list[_Stretch], right: list[_Stretch]) -> tuple[str, int] | None:
    """Lines that overlap at all do so in stretches that start at the same revision."""
    ends = {(sandbox_id, revisions[0]): revisions[-1] for sandbox_id, revisions in right}
    for sandbox_id, revisions in left:
        if end := ends.get((sandbox_id, revisions[0])):
            return sandbox_id, min(end, revisions[-1])
    return None


def _last_quiet(branch: Branch, lineage: list[_Stretch], shared_id: str, shared_revision: int) -> _Quiet:
    """Where the branch stood before its first action after the shared revision, or else where it ends."""
    entries = JournalEntry.objects.order_by("revision").values_list("revision", "clock")
    _, clock = entries.get(sandbox=branch.sandbox, revision=branch.point.revision)
    found = _Quiet(branch.point.then_until or clock, branch.sandbox.id, branch.point.revision)
    for sandbox_id, revisions in lineage:
        shared = sandbox_id == shared_id and shared_revision in revisions
        later = (shared_revision + 1 if shared else revisions[0], revisions[-1])
        if acted := entries.filter(sandbox=sandbox_id, revision__range=later, action__isnull=False).first():
            found = _Quiet(acted[1], sandbox_id, acted[0] - 1)
        if shared:
            break
    return found
