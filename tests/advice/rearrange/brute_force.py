"""The fewest evictions that place a layout's stuck pod, by trying everything. It shares no planner code.

All nodes are cordoned, but for one at a time. No pod is evicted twice or returns to its node. Waiting pods
may compete for a node only when one of them is the replacement of a pod that is just leaving it, which
comes last.
"""

from functools import cache

from tests.advice.rearrange.layouts import fits

WAITING = None


def fewest_evictions(layout, most):
    """None if it takes more than `most`, or cannot be done."""
    apps = [app for app, _ in layout.pods] + [layout.stuck]
    homes = (*[machine for _, machine in layout.pods], WAITING)

    @cache
    def has_room(places, pod, machine):
        bound = [(app, at) for app, at in zip(apps, places, strict=True) if at]
        return fits(apps[pod], machine, bound, layout.machines)

    def put(places, pod, machine):
        return (*places[:pod], machine, *places[pod + 1 :])

    def keen(places, machine):
        return [pod for pod, at in enumerate(places) if not at and has_room(places, pod, machine)]

    def opened(places, machine, leaving=None):
        """Where everyone is once the waiting pods have had their chance; None if that is left to luck."""
        contenders = [pod for pod in keen(places, machine) if pod != leaving]
        while waiting := sorted(keen(places, machine), key=lambda pod: pod == leaving):
            if homes[waiting[0]] == machine:
                return None
            places = put(places, waiting[0], machine)
        return places if all(places[pod] for pod in contenders) else None

    def evictions(places):
        for pod, app in enumerate(apps[:-1]):
            home = homes[pod]
            sibling_waits = any(other == app and not at for other, at in zip(apps, places, strict=True))
            if places[pod] != home or app.stays or (app.one_at_a_time and sibling_waits):
                continue
            gone = put(places, pod, WAITING)
            yield gone
            for machine in layout.machines:
                if keen(places, machine):
                    continue
                if machine != home:
                    yield opened(gone, machine)
                elif not has_room(places, pod, home):  # beside its own Terminating self
                    yield opened(gone, home, leaving=pod)

    seen, level, count = {homes}, [homes], 0
    while level:
        for places in level:  # it grows: opening a node costs nothing
            if all(places):
                return count
            for machine in layout.machines:
                if (after := opened(places, machine)) and after not in seen:
                    seen.add(after)
                    level.append(after)
        if count == most:
            break
        level = list({after for places in level for after in evictions(places) if after} - seen)
        seen.update(level)
        count += 1
    return None
