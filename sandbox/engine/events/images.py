"""Images that cannot be pulled."""

from sandbox.engine.events import Cause
from sandbox.engine.events.wording import span

FAILED, BACKING_OFF, NEVER_PULLED = "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull"


def waiting_message(reason: str, image: str) -> str:
    """The error itself is the container runtime's; this is containerd's for a tag that does not exist."""
    if reason == NEVER_PULLED:
        return f'Container image "{image}" is not present with pull policy of Never'
    cause = f'failed to resolve reference "{image}": {image}: not found'
    error = f'failed to pull and unpack image "{image}": {cause}'
    return error if reason == FAILED else f'Back-off pulling image "{image}": {FAILED}: {error}'


class PullFailed(Cause, frozen=True):
    reason = "Failed"
    loop = "keeps failing to pull its image"
    component = "kubelet"
    warning = True
    routine = ("Pulling",)
    node: str
    image: str
    why: str

    def message(self, key: str) -> str:
        words = waiting_message(self.why, self.image)
        return words if self.why == NEVER_PULLED else f'Failed to pull image "{self.image}": {words}'

    def reports(self, key: str) -> list[tuple[str, str]]:
        outcome = (self.reason, f"Error: {self.why}")
        if self.why == NEVER_PULLED:
            return [(NEVER_PULLED, self.message(key)), outcome]
        return [("Pulling", f'Pulling image "{self.image}"'), (self.reason, self.message(key)), outcome]

    def sentence(self, name: str) -> str:
        return f"{self.node} cannot get the image {self.image} for {name}: {self.why}."


class PullBackingOff(Cause, frozen=True):
    reason = "BackOff"
    component = "kubelet"
    warning = True
    routine = ("BackOff",)
    node: str
    image: str
    delay: int

    def message(self, key: str) -> str:
        return f'Back-off pulling image "{self.image}"'

    def reports(self, key: str) -> list[tuple[str, str]]:
        return [(self.reason, self.message(key)), ("Failed", f"Error: {BACKING_OFF}")]

    def sentence(self, name: str) -> str:
        return f"{name} waits {span(self.delay)} between attempts to pull {self.image}: {BACKING_OFF}."
