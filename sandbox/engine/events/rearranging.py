"""What a sandbox that has opted in to rearranging does for a stuck pod. Stock Kubernetes does none of it."""

from sandbox.engine.events import Cause
from sandbox.engine.events.wording import bare, listed, plural


class RearrangingBegun(Cause, frozen=True):
    reason = "Rearranging"
    moves: int
    hosts: tuple[str, ...]
    proof: str

    def sentence(self, name: str) -> str:
        plan = f"moving {plural(self.moves, 'pod')} will make room for {name} on {listed(self.hosts)}"
        return f"Rearranging (not stock Kubernetes): {plan}. {self.proof}"


class NodesSteered(Cause, frozen=True):
    reason = "Rearranging"
    nodes: tuple[str, ...]
    cordoned: bool

    def sentence(self, name: str) -> str:
        return (
            f"Rearranging for {name}: {'cordoned' if self.cordoned else 'uncordoned'} {listed(self.nodes)}."
        )


class MovedAside(Cause, frozen=True):
    reason = "MovedAside"
    fate = "evicted"
    node: str
    waiting: str

    def sentence(self, name: str) -> str:
        return f"{name} was evicted from {self.node} to make room for {bare(self.waiting)}."


class RearrangingAbandoned(Cause, frozen=True):
    reason = "RearrangingAbandoned"
    warning = True
    why: str

    def sentence(self, name: str) -> str:
        return f"Rearranging for {name} was given up, since {self.why}."


class NoRearrangement(Cause, frozen=True):
    reason = "NoRearrangement"
    warning = True
    why: str

    def sentence(self, name: str) -> str:
        return f"Rearranging (not stock Kubernetes) has no plan for {name}. {self.why}"
