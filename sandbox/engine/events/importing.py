"""What had to be worked out, or given up, to make a whole cluster of an export."""

from sandbox.engine.events import Cause


class Inferred(Cause, frozen=True):
    reason = "Inferred"
    what: str  # the same for every object of which it is true

    def sentence(self, name: str) -> str:
        return f"{name}: {self.what}."


class LeftOut(Cause, frozen=True):
    reason = "LeftOut"
    warning = True
    what: str

    def sentence(self, name: str) -> str:
        return f"{name}: {self.what}."
