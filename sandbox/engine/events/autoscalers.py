"""What the HorizontalPodAutoscaler controller reports."""

from sandbox.engine.events import Cause
from sandbox.engine.events.wording import plural


class Rescaled(Cause, frozen=True):
    reason = "SuccessfulRescale"
    component = "horizontal-pod-autoscaler"
    loop = "keeps scaling up and down"
    target: str
    before: int
    after: int
    why: str
    reading: str  # of the metric that decided, if one did

    def message(self, key: str) -> str:
        return f"New size: {self.after}; reason: {self.why}"

    def sentence(self, name: str) -> str:
        why = self.reading or f"that is its {'minimum' if self.after > self.before else 'maximum'}"
        return f"{name} scaled {self.target} from {self.before:,} to {plural(self.after, 'pod')}: {why}."


class CannotScale(Cause, frozen=True):
    reason = "FailedComputeMetricsReplicas"
    component = "horizontal-pod-autoscaler"
    warning = True
    errors: tuple[tuple[str, str], ...]  # each one's reason and message

    def message(self, key: str) -> str:
        return self.errors[0][1]

    def reports(self, key: str) -> list[tuple[str, str]]:
        return list(self.errors)

    def sentence(self, name: str) -> str:
        return f"{name} cannot tell how many pods are needed: {self.errors[0][1]}."
