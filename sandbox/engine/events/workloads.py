"""What the API server and the workload controllers report."""

from sandbox.engine.errors import Denial
from sandbox.engine.events import Cause
from sandbox.engine.events.wording import plural, span


class Refused(Cause, frozen=True):
    """A user's own request. Kubernetes records no event for it, since the user got the answer."""

    reason = "Refused"
    warning = True
    denial: Denial

    def sentence(self, name: str) -> str:
        return f"{name} was refused with {self.denial.code}: {self.denial.because()}."


class JoinedQueue(Cause, frozen=True):
    reason = "WaitingForQuota"
    component = "kubesandbox"
    denial: Denial | None  # None if there is room, which those ahead of it are offered first

    def message(self, key: str) -> str:
        why = self.denial.message.partition(" is forbidden: ")[2] if self.denial else "others are ahead of it"
        return f"Queued by kubesandbox/over-quota, which is not stock Kubernetes: {why}"

    def sentence(self, name: str) -> str:
        why = self.denial.because() if self.denial else "others are ahead of it"
        return f"{name} waits in the quota's queue (not stock Kubernetes): {why}."


class LeftQueue(Cause, frozen=True):
    reason = "QuotaAvailable"
    component = "kubesandbox"
    waited: int

    def message(self, key: str) -> str:
        return "Removed the scheduling gate kubesandbox/over-quota"

    def sentence(self, name: str) -> str:
        after = f" after waiting {span(self.waited)}" if self.waited else ""
        return f"The quota has room for {name}, which leaves the queue{after}."


class PodCreated(Cause, frozen=True):
    reason = "SuccessfulCreate"
    pod: str

    def message(self, key: str) -> str:
        return f"Created pod: {self.pod}"

    def sentence(self, name: str) -> str:
        return f"{name} created the pod {self.pod}."


class PodDeleted(Cause, frozen=True):
    reason = "SuccessfulDelete"
    pod: str

    def message(self, key: str) -> str:
        return f"Deleted pod: {self.pod}"

    def sentence(self, name: str) -> str:
        return f"{name} deleted the pod {self.pod}."


class CreateFailed(Cause, frozen=True):
    reason = "FailedCreate"
    loop = "keeps retrying a pod that is refused"
    warning = True
    denial: Denial
    retry_in: int

    def message(self, key: str) -> str:
        return f"Error creating: {self.denial.message}"

    def sentence(self, name: str) -> str:
        why, wait = self.denial.because(), span(self.retry_in)
        return f"{name} could not create a pod: {why}. It tries again in {wait}."


class Scaled(Cause, frozen=True):
    reason = "ScalingReplicaSet"
    replica_set: str
    before: int
    after: int

    def message(self, key: str) -> str:
        direction = "up" if self.after > self.before else "down"
        return f"Scaled {direction} replica set {self.replica_set} from {self.before} to {self.after}"

    def sentence(self, name: str) -> str:
        after = plural(self.after, "pod")
        return f"{name} scaled its ReplicaSet {self.replica_set} from {self.before:,} to {after}."


class ReplicaSetRefused(Cause, frozen=True):
    reason = "ReplicaSetCreateError"
    warning = True
    replica_set: str
    denial: Denial

    def message(self, key: str) -> str:
        return f'Failed to create new replica set "{self.replica_set}": {self.denial.message}'

    def sentence(self, name: str) -> str:
        return f"{name} could not create a ReplicaSet: {self.denial.because()}."


class TimedOut(Cause, frozen=True):
    reason = "ProgressDeadlineExceeded"
    warning = True
    deadline: int

    def sentence(self, name: str) -> str:
        return (
            f"The rollout of {name} has made no progress for {span(self.deadline)}. "
            "Nothing is rolled back, and retries go on."
        )
