"""Working out new requests and limits for a workload's containers."""

from typing import NamedTuple

from sandbox.advice import usage
from sandbox.advice.admission import COPIED, SIDES, WRITTEN
from sandbox.advice.case import Case
from sandbox.advice.fixes.change import Change, Tier, with_spec
from sandbox.advice.manifests import with_path
from sandbox.engine.events.wording import amount, listed
from sandbox.engine.objects.quantity import ZERO, Quantity, whole_units
from sandbox.engine.objects.resources import Side, all_containers, pod_total
from sandbox.engine.records import Json

MIB = 2**20
_MODEST = {"cpu": 100, "memory": 128 * MIB}  # for a container that nothing is known about
_LEAST = {"cpu": 10, "memory": 16 * MIB}
_KEPT = {"cpu": 0.5, "memory": 0.9}  # of a written amount, when usage is unknown: too little memory kills
_HEADROOM = 1.2  # of a limit, over the peak


class Slot(NamedTuple):
    container: str
    side: Side
    resource: str

    @property
    def limit(self) -> Slot:
        return self._replace(side="limits")

    @property
    def request(self) -> Slot:
        return self._replace(side="requests")


def spell(resource: str, units: int) -> str:
    return str(Quantity(units) if resource == "cpu" else Quantity.of_bytes(units))


def rounded_up(resource: str, units: float) -> int:
    step = 10 if resource == "cpu" else MIB * (16 if units > 128 * MIB else 1)
    return max(-int(-units // step), 1) * step


def _rounded_down(resource: str, units: int) -> int:
    return units if resource == "cpu" else units // MIB * MIB


class Sizer:
    """Starts from the amounts that admission would give the next pod."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self.peaks = usage.peaks(case.cluster, case.template, case.pods)
        self._sources = {Slot(*value[:3]): value.source for value in case.values}
        self.amounts = {Slot(*v[:3]): whole_units(v.resource, v.amount) for v in case.values}
        self._before = dict(self.amounts)
        self.edited: list[Slot] = []
        self.guessed = False  # whether a written amount was cut with no usage to go by

    def peak(self, slot: Slot) -> int | None:
        return self.peaks.get((slot.container, slot.resource))

    def suitable(self, slot: Slot) -> int:
        """What to write where nothing is written."""
        peak, modest = self.peak(slot), _MODEST.get(slot.resource, 0)
        if slot.side == "requests":
            wanted = modest if peak is None else rounded_up(slot.resource, peak)
            return min(wanted, self.amounts.get(slot.limit, wanted))
        request = self.amounts.get(slot.request, 0) if self._sources.get(slot.request) == WRITTEN else 0
        return max(modest if peak is None else rounded_up(slot.resource, peak * _HEADROOM), request)

    def put(self, slot: Slot, units: int) -> None:
        """Keeps the request within the limit."""
        self._write(slot, units)
        request, limit = self.amounts.get(slot.request), self.amounts.get(slot.limit)
        if slot.side == "requests" and limit is not None and limit < units:
            self._write(slot.limit, units)
        elif slot.side == "limits" and request is not None:
            # Unless it is written too, the new limit would be copied into the request.
            defaulted = self._sources.get(slot.request) not in (WRITTEN, COPIED)
            if request > units or defaulted:
                self._write(slot.request, min(request, units))

    def _write(self, slot: Slot, units: int) -> None:
        self.amounts[slot] = units
        if slot not in self.edited:
            self.edited.append(slot)

    def total(self, side: Side, resource: str) -> int:
        spec = self._written_into(self._case.next_pod.spec)
        return whole_units(resource, pod_total(spec, side).get(resource, ZERO))

    def squeeze(self, side: Side, resource: str, most: int, *, guessing: bool = True) -> bool:
        """Cut containers down, those with slack to spare first, until the pod's total is at most this."""
        slots = [slot for slot in self.amounts if slot[1:] == (side, resource)]
        slots = [slot for slot in slots if guessing or not self._is_guess(slot)]
        for slot in sorted(slots, key=self._is_guess):
            if (total := self.total(side, resource)) <= most:
                break
            now, floor = self.amounts[slot], self._floor(slot)
            wanted = _rounded_down(resource, now - (total - most))
            if not self._is_guess(slot):
                wanted = min(wanted, self.suitable(slot))
            if floor < now:
                self.put(slot, max(wanted, floor))
                self.guessed |= self._is_guess(slot)
        return self.total(side, resource) <= most

    def trim(self, resource: str) -> None:
        """Lower each request that is above the container's known peak."""
        for slot, units in list(self.amounts.items()):
            known = slot[1:] == ("requests", resource) and self.peak(slot) is not None
            if known and self.suitable(slot) < units:
                self.put(slot, self.suitable(slot))

    def _is_guess(self, slot: Slot) -> bool:
        return self.peak(slot) is None and self._sources.get(slot) in (WRITTEN, COPIED)

    def _floor(self, slot: Slot) -> int:
        peak, now = self.peak(slot), self.amounts[slot]
        if slot.side == "limits" and self._sources.get(slot.request) == WRITTEN:
            return max(self.amounts[slot.request], rounded_up(slot.resource, peak) if peak else 0)
        if peak is not None:
            return rounded_up(slot.resource, peak)
        if self._is_guess(slot):
            return int(now * _KEPT.get(slot.resource, 1))
        return _LEAST.get(slot.resource, now)

    def manifest(self) -> Json:
        return with_spec(self._case, self._written_into(self._case.spec))

    def _written_into(self, spec: Json) -> Json:
        fields = [field for field in ("initContainers", "containers") if field in spec]
        return spec | {field: [self.sized(each) for each in spec[field]] for field in fields}

    def sized(self, container: Json) -> Json:
        for slot in self.edited:
            if slot.container == container["name"]:
                text = spell(slot.resource, self.amounts[slot])
                container = with_path(container, ("resources", slot.side, slot.resource), text)
        return container

    def words(self) -> str:
        """`requests.memory 2Gi (now 6Gi) in the container app`"""
        order = sorted(self.edited, key=lambda slot: (SIDES.index(slot.side), slot.resource))
        changed = [slot for slot in order if self.amounts[slot] != self._before.get(slot)] or order
        several = len(all_containers(self._case.spec)) > 1
        parts = []
        for name in dict.fromkeys(slot.container for slot in changed):
            settings = [self._setting(slot) for slot in changed if slot.container == name]
            parts.append(listed(settings) + (f" for {name}" if several else ""))
        return "; ".join(parts)

    def _setting(self, slot: Slot) -> str:
        now = f" (now {spell(slot.resource, self._before[slot])})" if slot in self._before else ""
        return f"{slot.side}.{slot.resource} to {spell(slot.resource, self.amounts[slot])}{now}"

    def caveats(self) -> tuple[str, ...]:
        if all(self.peak(slot) is not None for slot in self.edited):
            return ()
        return ("Nothing says what it really uses, so measure that before you rely on these amounts.",)

    def as_change(self) -> Change:
        tier = Tier.COMPROMISE if self.guessed else Tier.CAUSE
        known = dict.fromkeys(
            f"{slot.container} uses {amount(slot.resource, peak)} at its peak."
            for slot in self.edited
            if (peak := self.peak(slot)) is not None
        )
        effects = (*(f"The container {each}" for each in known), *self.caveats())
        return Change("right-size", f"Set {self.words()}", tier, effects, manifest=self.manifest())
