"""Which changes are worth a try for which case."""

from collections.abc import Iterator

from sandbox.advice import health
from sandbox.advice.case import Case
from sandbox.advice.fixes import admission, constraints, memory, nodes, quota, room, workloads
from sandbox.advice.fixes.change import Change
from sandbox.advice.obstacles import Obstacles
from sandbox.engine.records import Pod


def candidates(case: Case) -> Iterator[Change]:
    """All but rearranging, which is a search of its own."""
    if case.paused:
        yield workloads.resume(case)
        return
    if case.wedged:
        yield workloads.unwedge(case)
        return
    if denial := case.denial:
        if denial.overdrafts:
            yield from workloads.stop_surging(case)
        yield from (quota.for_quota if denial.quota else admission.for_admission)(case, denial)
        if case.refusal and case.subject.kind == "Pod" and denial.overdrafts and case.makes_pods:
            yield workloads.give_a_controller(case)
    elif case.obstacles:
        yield from _for_unschedulable(case, case.obstacles)
    elif case.pod and not case.pod.node:
        yield from _for_untried(case, case.pod)
    else:
        yield from _for_placed(case)
    if not health.runs_well(case.cluster, case.subject):
        yield from workloads.roll_back(case)


def _for_unschedulable(case: Case, obstacles: Obstacles) -> Iterator[Change]:
    crowded = room.others_are_in_the_way(obstacles)
    if crowded:
        yield from workloads.stop_surging(case)
    yield from constraints.for_constraints(case, obstacles)
    if crowded:
        yield from room.ask_for_less(case, obstacles)
        yield from room.trim_neighbours(case, obstacles)
        yield from room.outrank(case, obstacles)
    yield from nodes.more_hardware(case, obstacles)


def _for_untried(case: Case, pod: Pod) -> Iterator[Change]:
    if "schedulingGates" in case.spec:
        yield workloads.lift_gates(case)
    elif case.cluster.shape(pod).scheduler not in case.cluster.pod_index.profiles:
        yield from workloads.for_absent_scheduler(case, pod)


def _for_placed(case: Case) -> Iterator[Change]:
    yield from workloads.for_lost_nodes(case)
    pod, bare = case.pod, case.subject.kind == "Pod"
    if case.casualty:
        yield from memory.for_casualty(case, case.casualty)
        if bare and case.casualty.finished:
            yield workloads.give_a_controller(case)
    elif pod and pod.started is None and "nodeName" in case.spec:
        yield workloads.unpin(case)
    elif bare and pod and pod.finished and case.spec["schedulerName"] not in case.cluster.pod_index.profiles:
        yield from workloads.for_absent_scheduler(case, pod)
    elif (bare and pod and pod.finished) or (case.subject.kind == "Job" and not case.stuck):
        yield from workloads.run_again(case)
