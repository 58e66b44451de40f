"""Plans of cordons and evictions: room for a waiting pod, and which nodes can be emptied."""

from sandbox.advice.rearrange.emptying import emptiable
from sandbox.advice.rearrange.room import make_room

__all__ = ["emptiable", "make_room"]
