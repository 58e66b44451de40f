"""How a Job's pods have fared, and what that means for it: when to try again, and whether it is over."""

from collections.abc import Iterable
from typing import NamedTuple

from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.job.outcomes import Outcome
from sandbox.engine.controllers.replicas import counters
from sandbox.engine.objects.intervals import Intervals
from sandbox.engine.records import MINUTE, SECOND, Json, Memo, Record, Resource

_FIRST_BACKOFF, _LONGEST_BACKOFF = 10 * SECOND, 10 * MINUTE
FAILING, SUCCEEDING = "FailureTarget", "SuccessCriteriaMet"


class Streak(Record, frozen=True):
    """Failures since the last success."""

    counted: int = 0
    ignored: int = 0
    last: int = 0

    def after(self, failure: Outcome) -> Streak:
        ignored = failure.action == "Ignore"
        return Streak(self.counted + (not ignored), self.ignored + ignored, failure.at)

    @property
    def retry_at(self) -> int:
        failures = min(self.counted + self.ignored, 10)
        return self.last + min(_FIRST_BACKOFF << failures - 1, _LONGEST_BACKOFF) if failures else 0


class Streaks(Memo, frozen=True):
    overall: Streak = Streak()
    by_index: dict[int, Streak] = {}  # noqa: RUF012 - msgspec copies it


class Verdict(NamedTuple):
    condition: str
    reason: str
    message: str


class Tally:
    def __init__(self, cluster: Cluster, job: Resource) -> None:
        self._cluster, self._job, self.spec, status = cluster, job, job.spec, job.status
        self.indexed: bool = self.spec["completionMode"] == "Indexed"
        self.per_index: int | None = self.spec.get("backoffLimitPerIndex")
        self.succeeded: int = status.get("succeeded", 0)
        self.failed: int = status.get("failed", 0)
        self.completed = Intervals.parse(status.get("completedIndexes", ""))
        self.abandoned = Intervals.parse(status.get("failedIndexes", ""))
        self.streak, self.streaks = (
            (memo := cluster.recall(Streaks, job.key) or Streaks()).overall,
            memo.by_index,
        )
        self._fatal = ""

    def count(self, outcomes: Iterable[Outcome]) -> None:
        completed, abandoned, streaks = [], [], dict(self.streaks)
        for outcome in outcomes:
            if outcome.action == "Succeed":
                self.succeeded, self.streak = self.succeeded + 1, Streak()
                completed.append(outcome.index)
                streaks.pop(outcome.index, None)
                continue
            self.failed, self.streak = self.failed + (outcome.action != "Ignore"), self.streak.after(outcome)
            if outcome.action == "FailJob":
                self._fatal = self._fatal or outcome.message
            if self.per_index is not None:
                streaks[outcome.index] = streak = streaks.get(outcome.index, Streak()).after(outcome)
                if streak.counted > self.per_index or outcome.action == "FailIndex":
                    abandoned.append(outcome.index)
                    del streaks[outcome.index]
        if self.indexed:
            end = self.spec["completions"]
            self.completed = (self.completed | Intervals.of(i for i in completed if i >= 0)).below(end)
            self.abandoned = (self.abandoned | Intervals.of(i for i in abandoned if i >= 0)).below(end)
            self.succeeded = self.completed.size
        self.streaks = streaks
        self._cluster.remember(self._job.key, Streaks(self.streak, streaks))

    def verdict(self, *, restarts: int, overdue: bool) -> Verdict | None:
        """An end that comes before all its pods have run, in upstream's order of precedence."""
        spec, lost = self.spec, self.abandoned.size
        if self._fatal:
            return Verdict(FAILING, "PodFailurePolicy", self._fatal)
        if self.failed > spec["backoffLimit"] or restarts >= max(spec["backoffLimit"], 1):
            return Verdict(FAILING, "BackoffLimitExceeded", "Job has reached the specified backoff limit")
        if overdue:
            return Verdict(FAILING, "DeadlineExceeded", "Job was active longer than specified deadline")
        if lost > spec.get("maxFailedIndexes", lost):
            why = "Job has exceeded the specified maximal number of failed indexes"
            return Verdict(FAILING, "MaxFailedIndexesExceeded", why)
        if lost and lost + self.succeeded >= spec["completions"]:
            return Verdict(FAILING, "FailedIndexes", "Job has failed indexes")
        for position, rule in enumerate(spec.get("successPolicy", {}).get("rules", ())):
            if self.succeeded and self._meets(rule):
                return Verdict(SUCCEEDING, "SuccessPolicy", f"Matched rules at index {position}")
        return None

    def _meets(self, rule: Json) -> bool:
        count = rule.get("succeededCount", 0)
        if "succeededIndexes" not in rule:
            return bool(self.succeeded >= count)
        named = Intervals.parse(rule["succeededIndexes"])
        among = named.size + self.succeeded - (named | self.completed).size
        return bool(among >= (count or named.size))

    def status(self) -> Json:
        status = counters(succeeded=self.succeeded, failed=self.failed)
        if self.completed.spans:
            status["completedIndexes"] = str(self.completed)
        if self.per_index is not None:
            status["failedIndexes"] = str(self.abandoned)
        return status
