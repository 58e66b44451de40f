"""Numbers of nodes below which no placement can exist, whatever the scheduler."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from sandbox.advice.questions.guests import Guest
from sandbox.advice.questions.telling import phrase
from sandbox.engine.objects.placement import HOSTNAME, HostPort


class Bound(NamedTuple):
    exact: Fraction | int  # before rounding up, which tells the tighter of two equal bounds
    why: str  # a clause

    @property
    def nodes(self) -> int:
        return ceil(self.exact)


def lower_bounds(guests: Sequence[Guest], room: Mapping[str, int]) -> list[Bound]:
    """The highest first. `room` is what DaemonSet pods leave of one node, and each guest has to fit in it."""
    found = list(_kept_apart(guests))
    for resource in sorted(room):
        sizes = Counter(guest.demands.get(resource, 0) for guest in guests)
        del sizes[0]
        if sizes and max(sizes) <= room[resource]:  # else it is one that the scheduler ignores
            found.append(_by_size(resource, sizes, room[resource]))
    return sorted(found, key=lambda bound: -bound.exact)


def _by_size(resource: str, sizes: Counter[int], room: int) -> Bound:
    total, offer = sum(size * count for size, count in sizes.items()), phrase(resource, room)
    best = Bound(
        Fraction(total, room), f"the pods need {phrase(resource, total)}, and a node has {offer} for them"
    )
    at_least_so_large = 0
    for size in sorted(sizes, reverse=True):
        at_least_so_large += sizes[size]
        nodes = Fraction(at_least_so_large, room // size)
        if ceil(nodes) > best.nodes:
            large = f"{at_least_so_large:,} pods request {phrase(resource, size)} or more"
            best = Bound(nodes, f"{large}, and a node with {offer} holds {room // size:,} of them")
    return best


def _kept_apart(guests: Sequence[Guest]) -> Iterator[Bound]:
    ports: Counter[HostPort] = Counter()
    loners: Counter[tuple[str, object]] = Counter()
    names: dict[tuple[str, object], str] = {}
    for pod, shape in guests:
        ports.update(set(shape.host_ports))
        for term in set(shape.affinity.forbidden) if shape.affinity else ():
            selects_itself = shape.namespace in term.namespaces and term.selector.matches(shape.labels)
            if term.topology == HOSTNAME and selects_itself:
                loners[shape.namespace, term] += 1
                names.setdefault((shape.namespace, term), shape.workload.partition("/")[2] or pod.name)
    for port, count in ports.most_common(1):
        if count > 1:
            yield Bound(count, f"{count:,} pods each need the host port {port.port}")
    for key, count in loners.most_common(1):
        if count > 1:
            yield Bound(count, f"the anti-affinity of {names[key]} keeps {count:,} pods on a node each")
