"""What programs outside the sandbox report. Each has stored an Event of its own, so these record none."""

from sandbox.engine.events import Cause


def _quoted(reporter: str, name: str, why: str, words: str) -> str:
    return (
        f"{reporter} reports {why or 'an event'} for {name}{f': {words}' if words else ''}".rstrip(".") + "."
    )


class Announced(Cause, frozen=True):
    reason = "Reported"
    reporter: str
    why: str
    words: str

    def sentence(self, name: str) -> str:
        return _quoted(self.reporter, name, self.why, self.words)


class Warned(Cause, frozen=True):
    reason = "Reported"
    warning = True
    reporter: str
    why: str
    words: str

    def sentence(self, name: str) -> str:
        return _quoted(self.reporter, name, self.why, self.words)


class PreemptedFromOutside(Cause, frozen=True):
    reason = "Preempted"
    fate = "preempted"
    reporter: str
    words: str

    @property
    def node(self) -> str:
        _, found, node = self.words.rpartition(" on node ")
        return node if found else ""

    def sentence(self, name: str) -> str:
        return f"{name} was preempted by {self.reporter}{f' on {self.node}' if self.node else ''}."
