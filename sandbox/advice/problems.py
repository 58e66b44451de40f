"""A case with its cause, and with its fixes or the reason that it has none."""

from msgspec.structs import replace

from sandbox.advice import health
from sandbox.advice import obstacles as kinds
from sandbox.advice.case import Case
from sandbox.advice.causes import preemption, summary
from sandbox.advice.causes.preemption import Preemption
from sandbox.advice.fixes.change import Tier
from sandbox.advice.offers import offer, title_of
from sandbox.advice.pods import standing
from sandbox.advice.search import Bench, Search
from sandbox.advice.tables import table
from sandbox.advice.types import Problem
from sandbox.engine.cluster import Cluster

_MOST_FIXES = 5  # besides more hardware
_UNSEARCHED = "There were too many problems to try fixes for them all. Ask about this one alone."


def problem_of(bench: Bench, case: Case, lost: Preemption | None) -> Problem:
    evidence = tuple(summary.evidence(case, lost))
    problem = Problem(case.subject, summary.summary(case, lost), summary.message(case), evidence)
    return with_fixes(problem, Search(bench, case).run())


def with_fixes(problem: Problem, search: Search) -> Problem:
    hardware = [each for each in search.proven if each.tier == Tier.HARDWARE]
    others = [each for each in search.proven if each.tier != Tier.HARDWARE]
    fixes = tuple(offer(search.case, each) for each in [*others[:_MOST_FIXES], *hardware[:1]])
    offered = {change.type for each in search.proven for change in each.changes}
    dead_ends = {
        chain[0].type: (title_of(chain), why) for chain, why in reversed(search.rejected) if len(chain) == 1
    }
    rows = [row for type_, row in reversed(dead_ends.items()) if type_ not in offered]
    if search.no_plan:
        rows.append(("Move other pods", search.no_plan))
    tried = [table("Tried, and not offered", ("Change", "Why not"), rows)] if rows else []
    no_fix = "" if fixes else _why_no_fix(search)
    return replace(problem, evidence=(*problem.evidence, *tried), fixes=fixes, no_fix=no_fix)


def _why_no_fix(search: Search) -> str:
    case = search.case
    if search.cut_short:
        return (
            _UNSEARCHED
            if search.bench.trials_left <= 0
            else "None of the many changes that were tried works."
        )
    if known := _beyond_kubernetes(case):
        return known
    if search.rejected:
        chain, why = search.rejected[-1]
        return f"No change that was tried works. The last was “{title_of(chain)}”, but {why}."
    if case.denial:
        return "The manifest itself has to be corrected, as the API server's message says."
    return "No change to requests, rules, quotas or nodes bears on it."


def _beyond_kubernetes(case: Case) -> str:
    """Causes that no setting of the cluster cures."""
    if not case.as_sent and health.runs_well(case.cluster, case.subject):
        return "It has all its pods again, and nothing that is known of their usage calls for a change."
    if case.obstacles and kinds.VOLUMES in case.obstacles.fewest and not case.obstacles.only_short_of_room():
        return "It needs a PersistentVolume that its nodes can reach. Only you know what storage there is."
    if case.denial or not case.pod or case.casualty:
        return ""
    state = standing(case.cluster, case.pod).state
    if state in ("crash-looping", "not-ready", "starting", "failed") and case.pod.started is not None:
        return "The fault is in the container or its image, and no revision that works is left to go back to."
    return ""


def preempted_for_good(cluster: Cluster, lost: Preemption) -> Problem:
    return Problem(
        lost.owner,
        f"{lost.victim} {preemption.what_befell(cluster, lost)}.",
        evidence=tuple(preemption.evidence(lost)),
        no_fix="It was a bare pod, so its spec went with it. Create it again as a Deployment or a Job, "
        "which replaces a pod that is preempted.",
    )


def preempted_and_replaced(cluster: Cluster, lost: Preemption) -> Problem:
    return replace(
        preempted_for_good(cluster, lost), no_fix="It has been replaced, so nothing needs changing."
    )
