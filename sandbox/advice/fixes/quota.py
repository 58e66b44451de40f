"""For what a quota refuses."""

from collections.abc import Iterator

from sandbox.advice.case import Case
from sandbox.advice.fixes.change import Change, Tier, apply, delete, patch
from sandbox.advice.fixes.sizer import Sizer, Slot, spell
from sandbox.advice.manifests import envelope
from sandbox.advice.rollouts import needs_a_spare
from sandbox.engine.admission.charges import covers, is_charged, pod_charge
from sandbox.engine.admission.quota import quotas_over
from sandbox.engine.controllers.resource_quota import covered_groups
from sandbox.engine.errors import Denial
from sandbox.engine.events.wording import listed, plural
from sandbox.engine.objects.annotations import OVER_QUOTA
from sandbox.engine.objects.quantity import ZERO, Quantity, whole_units
from sandbox.engine.objects.resources import COMPUTE, STORAGE, Side
from sandbox.engine.records import Pod, Resource

_MOST_DELETED = 50


def for_quota(case: Case, denial: Denial) -> Iterator[Change]:
    if denial.unspecified:
        yield from _fill_in(case, denial)
        return
    if case.pod_refused:
        yield from _clear_finished(case, denial)
        yield from _cut_to_fit(case)
    yield from _raise(case, denial)
    if case.refusal and case.subject.kind == "Pod":
        yield _queue(case)


def _slot_of(item: str) -> tuple[Side, str]:
    side, _, resource = item.rpartition(".")
    return "limits" if side == "limits" else "requests", resource


def _fill_in(case: Case, denial: Denial) -> Iterator[Change]:
    sizer = Sizer(case)
    lacking = [Slot(name, *_slot_of(item)) for item, names in denial.unspecified for name in names]
    for slot in sorted(lacking, key=lambda slot: slot.side != "requests"):
        sizer.put(slot, max(sizer.suitable(slot), sizer.amounts.get(slot.request, 0)))
    _squeeze_into_quotas(case, sizer, spare=0, only_new=True)
    yield Change("missing-fields", f"Set {sizer.words()}", effects=sizer.caveats(), manifest=sizer.manifest())

    defaults: dict[str, dict[str, str]] = {}
    for slot in sorted(sizer.edited, key=sizer.amounts.__getitem__):  # the largest is the one that stays
        field = "default" if slot.side == "limits" else "defaultRequest"
        defaults.setdefault(field, {})[slot.resource] = spell(slot.resource, sizer.amounts[slot])
    namespace, name = case.subject.namespace, unused_name(case, "LimitRange", "container-defaults")
    limit_range = envelope(
        "LimitRange", name, namespace, spec={"limits": [{"type": "Container", **defaults}]}
    )
    sides = {"default": "limits", "defaultRequest": "requests"}
    settings = [f"{sides[f]}.{r} to {text}" for f, texts in defaults.items() for r, text in texts.items()]
    yield Change(
        "limit-range",
        f"Add a LimitRange that defaults {listed(settings)}",
        effects=(f"Every new container in {namespace} that states none gets these too.", *sizer.caveats()),
        first=(apply(limit_range),),
    )


def unused_name(case: Case, kind: str, stem: str) -> str:
    namespace = case.subject.namespace if kind == "LimitRange" else ""
    name, number = stem, 1
    while case.cluster.get(kind, namespace, name):
        number += 1
        name = f"{stem}-{number}"
    return name


def _held(case: Case, quota: Resource, item: str, pods: list[Pod]) -> Quantity:
    total = ZERO
    for pod in pods:
        shape = case.cluster.shape(pod)
        if is_charged(pod, case.cluster.now) and covers(quota, shape) and not shape.queued:
            total = total.plus(pod_charge(shape).get(item, ZERO))
    return total


def _used(quota: Resource, item: str) -> Quantity:
    return Quantity.parse(quota.status["used"].get(item, "0"))


def _squeeze_into_quotas(case: Case, sizer: Sizer, spare: int, *, only_new: bool = False) -> bool:
    """Share out what others leave among all its pods, and a spare one for the rollout."""
    fits = True
    for quota in quotas_over(case.cluster, case.shape) if case.shape else ():
        for item, hard in quota.status.get("hard", {}).items():
            side, resource = _slot_of(item)
            if resource in (*COMPUTE, STORAGE):
                left = (
                    Quantity.parse(hard)
                    .plus(_used(quota, item), -1)
                    .plus(_held(case, quota, item, case.pods))
                )
                share = whole_units(resource, left) // max(case.wanted + spare, 1)
                fits &= sizer.squeeze(side, resource, share, guessing=not only_new)
    return fits


def _cut_to_fit(case: Case) -> Iterator[Change]:
    for spare in (1, 0) if any(pod.active for pod in case.pods) else (0,):
        sizer = Sizer(case)
        if _squeeze_into_quotas(case, sizer, spare) and sizer.edited:
            yield sizer.as_change()


def _enough(case: Case, quota: Resource, item: str, each: Quantity) -> Quantity:
    """The most that is in use at any point on the way to having all its pods."""
    used = _used(quota, item)
    if item == "count/pods" and case.subject.kind == "Job" and case.workload:  # finished pods count too
        left = case.workload.spec.get("completions", case.wanted) - case.workload.status.get("succeeded", 0)
        return used.plus(each, max(left - sum(pod.active for pod in case.pods), 1))
    at_the_end = used.plus(_held(case, quota, item, case.pods), -1).plus(each, case.wanted)
    if case.old_pods and case.workload and needs_a_spare(case.workload):
        at_the_end = at_the_end.plus(_held(case, quota, item, case.old_pods[:1]))
    return max(used.plus(each), at_the_end, key=lambda amount: amount.milli)


def _needs(case: Case, denial: Denial) -> Iterator[tuple[Resource, dict[str, Quantity]]]:
    if case.pod_refused and case.shape:
        charge = pod_charge(case.shape)
        for quota in quotas_over(case.cluster, case.shape):
            items = [item for item in quota.status["hard"] if item in charge and charge[item].milli]
            yield quota, {item: _enough(case, quota, item, charge[item]) for item in items}
    elif quota_named := case.cluster.get("ResourceQuota", case.subject.namespace, denial.quota):
        times = case.missing if case.workload and denial.message.startswith("persistentvolumeclaims") else 1
        sums = {
            o.resource: Quantity.parse(o.used).plus(Quantity.parse(o.requested), times)
            for o in denial.overdrafts
        }
        yield quota_named, sums


def _raise(case: Case, denial: Denial) -> Iterator[Change]:
    actions, phrases = [], []
    for quota, needs in _needs(case, denial):
        hard = quota.status["hard"]
        raised = {
            item: str(n) for item, n in sorted(needs.items()) if n.milli > Quantity.parse(hard[item]).milli
        }
        if raised:
            actions.append(patch("ResourceQuota", quota.namespace, quota.name, {"spec": {"hard": raised}}))
            steps = [f"{item} from {hard[item]} to {amount}" for item, amount in raised.items()]
            phrases.append(f"{listed(steps)} in quota {quota.name}")
    if actions:
        effect = f"That is the least that is enough, and anything in {case.subject.namespace} may use it."
        yield Change("raise-quota", f"Raise {listed(phrases)}", effects=(effect,), first=tuple(actions))


def _clear_finished(case: Case, denial: Denial) -> Iterator[Change]:
    quota = case.cluster.get("ResourceQuota", case.subject.namespace, denial.quota)
    if not quota or all(each.resource != "count/pods" for each in denial.overdrafts):
        return
    pods = [pod for group in covered_groups(case.cluster, quota) for pod in group.pods.values()]
    finished = sorted(pod.name for pod in pods if pod.finished)[:_MOST_DELETED]
    if finished:
        yield Change(
            "delete-finished-pods",
            f"Delete {plural(len(finished), 'finished pod')}, which count/pods still counts",
            effects=("Their logs go with them.",),
            first=tuple(delete("Pod", quota.namespace, name) for name in finished),
        )


def _queue(case: Case) -> Change:
    namespace = case.subject.namespace
    return Change(
        "queue",
        f"Let pods in {namespace} wait for quota (not stock Kubernetes)",
        Tier.COMPROMISE,
        (f"Only a sandbox acts on {OVER_QUOTA}. A real cluster needs an add-on such as Kueue.",),
        first=(patch("Namespace", "", namespace, {"metadata": {"annotations": {OVER_QUOTA: "queue"}}}),),
    )
