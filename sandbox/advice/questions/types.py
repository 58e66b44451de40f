"""The questions that can be asked of a cluster in one step."""

import msgspec


class _Question(msgspec.Struct, frozen=True, tag_field="question", forbid_unknown_fields=True):
    pass


class Replicas(_Question, frozen=True, tag="replicas"):
    """How many more replicas fit?"""

    name: str
    kind: str = "Deployment"
    namespace: str = "default"


class NodeLoss(_Question, frozen=True, tag="node-loss"):
    """Do we survive losing any one node?"""


class ZoneLoss(_Question, frozen=True, tag="zone-loss"):
    """Do we survive losing any one zone?"""


class DrainEach(_Question, frozen=True, tag="drain-each"):
    """Can every node be drained in turn?"""


class FewestNodes(_Question, frozen=True, tag="fewest-nodes"):
    """How few nodes of this size are enough?"""

    like: str | None = None  # a node; by default, one of the commonest size
    cpu: str | None = None  # capacities, as quantities, in place of that node's
    memory: str | None = None


class AtLimits(_Question, frozen=True, tag="at-limits"):
    """What if every pod grows to its limit?"""


class QuotaPlan(_Question, frozen=True, tag="quota-plan"):
    """Which quotas would fit?"""

    namespace: str | None = None  # by default, each that has pods or workloads


class Emptiable(_Question, frozen=True, tag="emptiable"):
    """Which nodes can I empty?"""


Question = Replicas | NodeLoss | ZoneLoss | DrainEach | FewestNodes | AtLimits | QuotaPlan | Emptiable


class Unanswerable(ValueError):
    """The question names something that is not there, or an amount that is none. `str()` is for users."""
