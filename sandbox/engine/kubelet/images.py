"""Pulling images. A pull takes no time of its own; what matters is that it can fail."""

from sandbox.engine.events.images import BACKING_OFF, FAILED, NEVER_PULLED
from sandbox.engine.objects.containers import Container
from sandbox.engine.objects.settings import Settings
from sandbox.engine.records import MINUTE, SECOND, Pull, Run

_FIRST_BACKOFF, _LONGEST_BACKOFF = 10 * SECOND, 5 * MINUTE
_ERROR_SHOWN_FOR = 5 * SECOND  # really until the kubelet next looks at the pod: 1 to 15 s


def longer(backoff: int) -> int:
    """Restarts and pulls back off alike."""
    return min(2 * backoff or _FIRST_BACKOFF, _LONGEST_BACKOFF)


def failed_pull(settings: Settings, container: Container, run: Run, now: int) -> Pull | None:
    """None if the container can start."""
    policy = container.written["imagePullPolicy"]
    on_the_node = run.exit and not run.pull and policy != "Always"
    if on_the_node or not (container.unpullable or settings.cannot_pull(container.image)):
        return None
    return Pull(
        NEVER_PULLED if policy == "Never" else FAILED, now, longer(run.pull.backoff if run.pull else 0)
    )


def backs_off_at(run: Run) -> int | None:
    """When its ErrImagePull turns into ImagePullBackOff."""
    return run.pull.at + _ERROR_SHOWN_FOR if run.pull and run.pull.reason == FAILED else None


def backing_off(pull: Pull) -> Pull:
    return Pull(BACKING_OFF, pull.at, pull.backoff)
