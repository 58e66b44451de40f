"""What the StatefulSet and DaemonSet controllers report in words of their own."""

from sandbox.engine.errors import Denial
from sandbox.engine.events import Cause
from sandbox.engine.events.wording import bare


class MemberCreated(Cause, frozen=True):
    reason = "SuccessfulCreate"
    pod: str

    def message(self, key: str) -> str:
        return f"create Pod {self.pod} in StatefulSet {bare(key)} successful"

    def sentence(self, name: str) -> str:
        return f"{name} created the pod {self.pod}."


class MemberDeleted(Cause, frozen=True):
    reason = "SuccessfulDelete"
    pod: str

    def message(self, key: str) -> str:
        return f"delete Pod {self.pod} in StatefulSet {bare(key)} successful"

    def sentence(self, name: str) -> str:
        return f"{name} deleted the pod {self.pod}."


class MemberRefused(Cause, frozen=True):
    reason = "FailedCreate"
    loop = "keeps retrying a pod that is refused"
    warning = True
    pod: str
    error: str
    denial: Denial

    def message(self, key: str) -> str:
        return f"create Pod {self.pod} in StatefulSet {bare(key)} failed error: {self.error}"

    def sentence(self, name: str) -> str:
        return f"{name} could not create the pod {self.pod}: {self.denial.because()}."


class ClaimCreated(Cause, frozen=True):
    reason = "SuccessfulCreate"
    claim: str
    pod: str

    def message(self, key: str) -> str:
        return f"create Claim {self.claim} Pod {self.pod} in StatefulSet {bare(key)} success"

    def sentence(self, name: str) -> str:
        return f"{name} created the claim {self.claim} for the pod {self.pod}."


class ClaimRefused(Cause, frozen=True):
    reason = "FailedCreate"
    warning = True
    claim: str
    pod: str
    denial: Denial

    def message(self, key: str) -> str:
        subject = f"Claim {self.claim} for Pod {self.pod} in StatefulSet {bare(key)}"
        return f"create {subject} failed error: {self.denial.message}"

    def sentence(self, name: str) -> str:
        return f"{name} could not create the claim {self.claim}: {self.denial.because()}."


class DaemonFailed(Cause, frozen=True):
    reason = "FailedDaemonPod"
    loop = "keeps replacing pods that fail"
    warning = True
    pod: str  # namespace/name
    node: str

    def message(self, key: str) -> str:
        return f"Found failed daemon pod {self.pod} on node {self.node}, will try to kill it"

    def sentence(self, name: str) -> str:
        return f"{name} removes its failed pod on {self.node}, to try again there."


class DaemonSucceeded(Cause, frozen=True):
    reason = "SucceededDaemonPod"
    pod: str  # namespace/name
    node: str

    def message(self, key: str) -> str:
        return f"Found succeeded daemon pod {self.pod} on node {self.node}, will try to delete it"

    def sentence(self, name: str) -> str:
        return f"{name} removes its finished pod on {self.node}, to start another."
