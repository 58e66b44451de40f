"""What the eviction manager reports."""

import re
from contextlib import suppress
from typing import NamedTuple

from sandbox.engine.events import Cause
from sandbox.engine.events.kubelet import Stopping
from sandbox.engine.events.wording import bare, listed, size, span
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.records import Ending


def _status_is_now(key: str, reason: str) -> str:
    return f"Node {bare(key)} status is now: {reason}"


def _under_pressure(name: str, what: str, available: int, threshold: int) -> str:
    return (
        f"{name} is under {what} pressure: {size(available)} is left, below the threshold of "
        f"{size(threshold)}. New pods are kept off it."
    )


def _relieved(name: str, what: str, after: int) -> str:
    return f"{name} has had enough {what} for {span(after)}, and no longer keeps new pods off for that."


class MemoryPressure(Cause, frozen=True):
    reason = "NodeHasInsufficientMemory"
    component = "kubelet"
    available: int
    threshold: int

    def message(self, key: str) -> str:
        return _status_is_now(key, self.reason)

    def sentence(self, name: str) -> str:
        return _under_pressure(name, "memory", self.available, self.threshold)


class DiskPressure(Cause, frozen=True):
    reason = "NodeHasDiskPressure"
    component = "kubelet"
    available: int
    threshold: int

    def message(self, key: str) -> str:
        return _status_is_now(key, self.reason)

    def sentence(self, name: str) -> str:
        return _under_pressure(name, "disk", self.available, self.threshold)


class MemoryRelieved(Cause, frozen=True):
    reason = "NodeHasSufficientMemory"
    component = "kubelet"
    after: int

    def message(self, key: str) -> str:
        return _status_is_now(key, self.reason)

    def sentence(self, name: str) -> str:
        return _relieved(name, "memory", self.after)


class DiskRelieved(Cause, frozen=True):
    reason = "NodeHasNoDiskPressure"
    component = "kubelet"
    after: int

    def message(self, key: str) -> str:
        return _status_is_now(key, self.reason)

    def sentence(self, name: str) -> str:
        return _relieved(name, "disk", self.after)


def pressure_began(resource: str, available: int, threshold: int) -> Cause:
    return (MemoryPressure if resource == "memory" else DiskPressure)(available, threshold)


def pressure_ended(resource: str, after: int) -> Cause:
    return (MemoryRelieved if resource == "memory" else DiskRelieved)(after)


class Reclaiming(Cause, frozen=True):
    reason = "EvictionThresholdMet"
    component = "kubelet"
    warning = True
    resource: str

    def message(self, key: str) -> str:
        return f"Attempting to reclaim {self.resource}"

    def sentence(self, name: str) -> str:
        return f"The kubelet of {name} looks for a pod to evict."


class Evicted(Cause, frozen=True):
    reason = "Evicted"
    loop = "and each of its replacements is evicted in turn"
    component = "kubelet"
    warning = True
    fate = "evicted"
    node: str
    ending: Ending
    containers: tuple[str, ...]

    def message(self, key: str) -> str:
        return self.ending.message

    def reports(self, key: str) -> list[tuple[str, str]]:
        return [(self.reason, self.ending.message), *Stopping(self.containers).reports(key)]

    def sentence(self, name: str) -> str:
        return f"{name} was evicted from {self.node}: {why_evicted(self.ending)}."


class RecordedEviction(NamedTuple):
    """What a kubelet's message says, in bytes. Releases before 1.25 leave out the threshold."""

    resource: str = ""
    threshold: int = 0
    available: int = 0
    containers: tuple[tuple[str, int, int], ...] = ()  # those over their request: name, usage and request


_AMOUNT = "([0-9.]*[0-9][a-zA-Z]*)"
_LOW_ON = re.compile(f"low on resource: ([a-z-]+)(?:. Threshold quantity: {_AMOUNT}, available: {_AMOUNT})?")
_CONSUMER = re.compile(
    f"Container ([a-z0-9-]+) was using {_AMOUNT}, (?:request is|which exceeds its request of) {_AMOUNT}"
)


def recorded_eviction(message: str) -> RecordedEviction:
    def value(text: str | None) -> int:
        return Quantity.parse(text or "0").value

    with suppress(ValueError):
        if low := _LOW_ON.search(message):
            over = [(name, value(used), value(asked)) for name, used, asked in _CONSUMER.findall(message)]
            return RecordedEviction(low[1], value(low[2]), value(low[3]), tuple(over))
    return RecordedEviction()


def why_recorded(message: str) -> str:
    """Of an eviction that has no ranking, since a limit of its own or a real kubelet decided it."""
    resource, threshold, available, containers = recorded_eviction(message)
    if not resource:
        own_limit = "exceed" in message and "limit" in message
        return "it wrote more to disk than its own limit allows" if own_limit else "its kubelet ended it"
    left = f" ({size(available)} left, against a threshold of {size(threshold)})" if threshold else ""
    excesses = [
        f"its container {name} used {size(used)} and requested {size(asked) if asked else 'nothing'}"
        for name, used, asked in containers
    ]
    return f"its node ran short of {resource}{left}, and {listed(excesses) or 'it ranked first for eviction'}"


def why_evicted(ending: Ending) -> str:
    """The key of the eviction ranking that set the victim apart from the next in line."""
    if not ending.ranking:
        return why_recorded(ending.message)
    victim, *others = [line for line in ending.ranking if not line.critical]
    excess, disk = victim.usage - victim.request, ending.resource != "memory"
    if not victim.measured:
        return "it was still starting, and pods with no usage figures yet go first"
    if excess <= 0:
        standing = f"no pod that can be evicted was over its {'disk ' if disk else ''}request"
    elif victim.request:
        standing = f"it used {size(excess)} more {'disk ' if disk else ''}than it requested"
    else:
        standing = (
            f"it used {size(excess)} {'of disk and requested none' if disk else 'and requested nothing'}"
        )
    if not others:
        return f"{standing}, and there was no other to choose"
    if excess > 0 and others[0].usage <= others[0].request:
        return f"{standing}, while the others stayed within their requests"
    if victim.priority < others[0].priority:
        return f"{standing}, and it had the lowest priority{' of those over theirs' if excess > 0 else ''}"
    return f"{standing}, {'the most' if excess > 0 else 'and it came closest'} among pods of its priority"
