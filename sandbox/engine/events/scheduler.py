"""What the scheduler reports."""

from collections import Counter
from collections.abc import Iterable

from sandbox.engine.events import Cause
from sandbox.engine.events.wording import amount, bare, listed, plural, size
from sandbox.engine.records import Decision, Refusal, Shortage

SKEWED = "node(s) didn't match pod topology spread constraints"
NO_NODES = "no nodes available to schedule pods"


def tally(node_count: int, counts: Iterable[tuple[str, int]]) -> str:
    merged: Counter[str] = Counter()
    for reason, count in counts:
        merged[reason] += count
    reasons = ", ".join(sorted(f"{count} {reason}" for reason, count in merged.items() if count))
    return f"0/{node_count} nodes are available: {reasons}."


def failure_message(decision: Decision) -> str:
    if not decision.node_count:
        return NO_NODES
    if decision.blocker:
        # The last two words are upstream's too: a later plugin misses the state it never got to write.
        return f"0/{decision.node_count} nodes are available: {decision.blocker}. not found"
    verdict = tally(decision.node_count, [(each.reason, each.count) for each in decision.refusals])
    if decision.victims and not decision.preemption:
        return verdict
    preemption = decision.preemption and f", preemption: {decision.preemption}"
    return f"{verdict} no new claims to deallocate{preemption}"


def failure_cause(decision: Decision) -> str:
    """Why no node fits, as a clause."""
    if not decision.node_count:
        return "the cluster has no nodes"
    if decision.blocker:
        return decision.blocker
    by_size = sorted(decision.refusals, key=lambda each: -each.count)
    reasons = listed([_plainly(refusal) for refusal in by_size])
    for short in decision.shortages:
        if short.most_free < short.wanted and short.resource != "pods":
            # Its sums are over all nodes, and room on one that is closed to the pod is no room.
            if all(refusal.plugin == "NodeResourcesFit" for refusal in by_size):
                return _short_of(short)
            return f"it requests {amount(short.resource, short.wanted)}; {reasons}"
    return reasons


def _short_of(short: Shortage) -> str:
    def figure(count: int) -> str:
        return size(count) if short.resource == "memory" else amount(short.resource, count)

    needs, free = f"it requests {amount(short.resource, short.wanted)}", figure(short.free)
    if not short.free:
        return f"{needs}, and no node has any unrequested"
    if figure(short.most_free) == figure(short.wanted):
        return f"{needs}, which is a hair more than the most that any node has unrequested"
    verb = "are" if free.endswith("s") else "is"
    if short.free == short.most_free:
        return f"{needs}, and only {free} {verb} unrequested, on {short.roomiest}"
    return f"{needs}; {free} {verb} free, but at most {figure(short.most_free)} on any one node"


_PLAINLY = {
    "NodeUnschedulable": "{is} cordoned",
    "TaintToleration": "{has} a taint that it does not tolerate",
    "NodeAffinity": "{is} outside its node affinity or selector",
    "node(s) didn't match scheduler-enforced node affinity": "{is} outside its scheduler's node affinity",
    "NodePorts": "already {has} its host port in use",
    "PodTopologySpread": "would break its topology spread",
    f"{SKEWED} (missing required label)": "{has} no label to spread by",
    "node(s) didn't match pod affinity rules": "{is} not near the pods that it must join",
    "node(s) didn't match pod anti-affinity rules": "{is} near a pod that it must avoid",
    "node(s) didn't satisfy existing pods anti-affinity rules": "{is} near a pod that must avoid it",
    "node(s) didn't match PersistentVolume's node affinity": "cannot reach its volume",
    "node(s) didn't find available persistent volumes to bind": "{has} no free volume for its claim",
    "Too many pods": "{has} no pod slot left",
}


def _plainly(refusal: Refusal) -> str:
    one = refusal.count == 1
    who = refusal.nodes[0] if one and refusal.nodes else plural(refusal.count, "node")
    verbs = {"is": "is" if one else "are", "has": "has" if one else "have"}
    if refusal.reason.startswith("Insufficient "):
        return f"{who} {verbs['has']} too little {refusal.reason.removeprefix('Insufficient ')} unrequested"
    words = _PLAINLY.get(refusal.reason) or _PLAINLY.get(refusal.plugin)
    return f"{who} {words.format_map(verbs)}" if words else f"{who} {refusal.reason.removeprefix('node(s) ')}"


class Scheduled(Cause, frozen=True):
    reason = "Scheduled"
    component = "default-scheduler"
    node: str
    feasible: int

    def message(self, key: str) -> str:
        return f"Successfully assigned {key} to {self.node}"

    def sentence(self, name: str) -> str:
        why = (
            "the only node that fits"
            if self.feasible == 1
            else f"the best of {self.feasible:,} nodes that fit"
        )
        return f"{name} was placed on {self.node}, {why}."


class Unschedulable(Cause, frozen=True):
    reason = "FailedScheduling"
    component = "default-scheduler"
    warning = True
    decision: Decision

    def message(self, key: str) -> str:
        return failure_message(self.decision)

    def sentence(self, name: str) -> str:
        if victims := self.decision.victims:
            does = (
                "still waits for the room of" if self.decision.preemption else "fits nowhere, so it preempts"
            )
            return f"{name} {does} {listed([bare(each) for each in victims])}."
        return f"{name} stays Pending: {failure_cause(self.decision)}."


class Preempted(Cause, frozen=True):
    reason = "Preempted"
    component = "default-scheduler"
    fate = "preempted"
    node: str
    by: str
    by_uid: str
    priority: int
    by_priority: int
    breaks_budget: bool

    def message(self, key: str) -> str:
        return f"Preempted by pod {self.by_uid} on node {self.node}"

    def sentence(self, name: str) -> str:
        despite = ", although that breaks its disruption budget" if self.breaks_budget else ""
        return (
            f"{name} (priority {self.priority:,}) was preempted on {self.node} "
            f"to make room for {bare(self.by)} (priority {self.by_priority:,}){despite}."
        )
