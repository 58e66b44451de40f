"""What the Job and CronJob controllers report."""

from sandbox.engine.errors import Denial
from sandbox.engine.events import Cause
from sandbox.engine.events.wording import span

_WHY_FAILED = {
    "BackoffLimitExceeded": "its pods failed more often than its backoffLimit allows",
    "DeadlineExceeded": "it ran for longer than its activeDeadlineSeconds",
    "PodFailurePolicy": "a pod failed in a way that its podFailurePolicy treats as final",
    "MaxFailedIndexesExceeded": "more of its indexes failed than maxFailedIndexes allows",
    "FailedIndexes": "all its indexes have run, and some of them failed",
}


def why_failed(reason: str) -> str:
    return _WHY_FAILED[reason]


class JobCompleted(Cause, frozen=True):
    reason = "Completed"

    def message(self, key: str) -> str:
        return "Job completed"

    def sentence(self, name: str) -> str:
        return f"{name} is complete."


class JobFailed(Cause, frozen=True):
    reason = "Failed"
    warning = True
    why: str
    text: str

    def message(self, key: str) -> str:
        return self.text

    def reports(self, key: str) -> list[tuple[str, str]]:
        return [(self.why, self.text)]

    def sentence(self, name: str) -> str:
        return f"{name} has failed for good: {why_failed(self.why)}."


class JobRetries(Cause, frozen=True):
    reason = "BackOff"
    loop = "keeps replacing pods that fail"
    wait: int

    def sentence(self, name: str) -> str:
        return f"{name} waits {span(self.wait)} before it replaces a failed pod."


class JobSuspended(Cause, frozen=True):
    reason = "Suspended"

    def message(self, key: str) -> str:
        return "Job suspended"

    def sentence(self, name: str) -> str:
        return f"{name} is suspended, and runs no pods until it is resumed."


class JobResumed(Cause, frozen=True):
    reason = "Resumed"

    def message(self, key: str) -> str:
        return "Job resumed"

    def sentence(self, name: str) -> str:
        return f"{name} is resumed."


class JobExpired(Cause, frozen=True):
    reason = "Expired"
    after: int

    def sentence(self, name: str) -> str:
        return f"{name} is deleted with its pods, as it finished {span(self.after)} ago and its TTL is up."


class JobCreated(Cause, frozen=True):
    reason = "SuccessfulCreate"
    loop = "keeps starting Jobs on its schedule"
    job: str

    def message(self, key: str) -> str:
        return f"Created job {self.job}"

    def sentence(self, name: str) -> str:
        return f"{name} started the Job {self.job}."


class JobRefused(Cause, frozen=True):
    reason = "FailedCreate"
    loop = "keeps retrying a Job that is refused"
    warning = True
    denial: Denial

    def message(self, key: str) -> str:
        return f"Error creating job: {self.denial.message}"

    def sentence(self, name: str) -> str:
        return f"{name} could not create a Job: {self.denial.because()}."


class JobDeleted(Cause, frozen=True):
    reason = "SuccessfulDelete"
    job: str
    replaced: bool = False

    def message(self, key: str) -> str:
        return f"Deleted job {self.job}"

    def sentence(self, name: str) -> str:
        why = (
            "which was still running when the next was due" if self.replaced else "to keep its history short"
        )
        return f"{name} deleted the Job {self.job}, {why}."


class JobSeenFinished(Cause, frozen=True):
    reason = "SawCompletedJob"
    job: str
    outcome: str

    def message(self, key: str) -> str:
        return f"Saw completed job: {self.job}, condition: {self.outcome}"

    def sentence(self, name: str) -> str:
        return f"{name} saw its Job {self.job} {'succeed' if self.outcome == 'Complete' else 'fail'}."


class JobMissing(Cause, frozen=True):
    reason = "MissingJob"
    job: str

    def message(self, key: str) -> str:
        return f"Active job went missing: {self.job}"

    def sentence(self, name: str) -> str:
        return f"{name} found that its Job {self.job} has been deleted."


class JobStillActive(Cause, frozen=True):
    reason = "JobAlreadyActive"
    loop = "keeps skipping its schedule while its last Job runs"

    def message(self, key: str) -> str:
        return "Not starting job because prior execution is running and concurrency policy is Forbid"

    def sentence(self, name: str) -> str:
        return (
            f"{name} is due, but waits: its last Job is still running, and its concurrencyPolicy is Forbid."
        )


class ManyStartsMissed(Cause, frozen=True):
    reason = "TooManyMissedTimes"
    warning = True

    def message(self, key: str) -> str:
        return (
            "too many missed start times. Set or decrease .spec.startingDeadlineSeconds or check clock skew"
        )

    def sentence(self, name: str) -> str:
        return f"{name} has missed more than 100 starts. It makes up for the latest only."
