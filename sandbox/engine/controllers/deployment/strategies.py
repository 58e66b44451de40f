"""How many pods each ReplicaSet should have next."""

from sandbox.engine.controllers.deployment.rollout import DESIRED, MOST, Rollout, counted, noted, wanted
from sandbox.engine.records import Resource


def rolling_update(rollout: Rollout) -> None:
    new = rollout.new or rollout.create_new(_surged(rollout, 0))
    size = _surged(rollout, wanted(new))
    if size != wanted(new):
        rollout.resize(new, size)
    elif any(map(wanted, rollout.old)):
        _shrink_old(rollout, new)


def _surged(rollout: Rollout, current: int) -> int:
    room = rollout.replicas + rollout.max_surge - sum(map(wanted, rollout.all))
    return min(current + max(room, 0), rollout.replicas)


def _shrink_old(rollout: Rollout, new: Resource) -> None:
    needed = rollout.replicas - rollout.max_unavailable
    # New pods that are not yet available earn nothing, or a bad template would take every old pod down.
    allowed = sum(map(wanted, rollout.all)) - needed - (wanted(new) - counted(new))
    if allowed <= 0:
        return
    for each in rollout.old:
        if (unhealthy := min(allowed, wanted(each) - counted(each))) > 0:
            rollout.resize(each, wanted(each) - unhealthy)
            allowed -= unhealthy
    spare = sum(min(counted(each), wanted(each)) for each in rollout.all) - needed
    for each in rollout.old:
        if (fewer := min(spare, wanted(each))) > 0:
            rollout.resize(each, wanted(each) - fewer)
            spare -= fewer


def recreate(rollout: Rollout) -> None:
    for each in filter(wanted, rollout.old):
        rollout.resize(each, 0)
    if not any(not pod.finished for each in rollout.old for pod in rollout.cluster.pods_of(each.uid)):
        new = rollout.new or rollout.create_new(rollout.replicas)
        rollout.resize(new, rollout.replicas)


def scale(rollout: Rollout) -> None:
    """Follow a change of `replicas` without moving the rollout on."""
    active, new = [each for each in rollout.all if wanted(each)], rollout.new
    if len(active) <= 1:
        if latest := (active or rollout.all)[-1:]:
            rollout.resize(latest[0], rollout.replicas)
    elif new and rollout.replicas == wanted(new) == counted(new) == noted(new, DESIRED):
        for each in filter(wanted, rollout.old):
            rollout.resize(each, 0)
    elif rollout.rolls:
        _scale_in_proportion(rollout, active)


def _scale_in_proportion(rollout: Rollout, active: list[Resource]) -> None:
    most = rollout.replicas + rollout.max_surge if rollout.replicas else 0
    left = change = most - sum(map(wanted, active))
    # The biggest first; among equals, the newer grows first and the older shrinks first.
    active.sort(key=lambda each: (-wanted(each), -each.serial if change > 0 else each.serial))
    sizes = []
    for each in active:
        before = noted(each, MOST) or rollout.status.get("replicas") or most or 1
        share = (2 * wanted(each) * most + before) // (2 * before) - wanted(each)
        share = 0 if not left else min(share, left) if change > 0 else max(share, left)
        sizes.append(wanted(each) + share)
        left -= share
    sizes[0] = max(sizes[0] + left, 0)
    for each, size in zip(active, sizes, strict=True):
        rollout.resize(each, size)
