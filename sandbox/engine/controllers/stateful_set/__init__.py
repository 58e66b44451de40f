"""Pods with fixed names, created from the lowest ordinal up and replaced from the highest down."""

from bisect import bisect_left

from sandbox.engine.apiserver.pods import delete_pod
from sandbox.engine.cluster import Cluster, Controller
from sandbox.engine.controllers import retries
from sandbox.engine.controllers.ownership import claim_roster
from sandbox.engine.controllers.replicas import counters, roster_of, stamped_pod, unavailable, unripe
from sandbox.engine.controllers.revisions import History, template_in
from sandbox.engine.controllers.stateful_set import claims
from sandbox.engine.errors import ApiError
from sandbox.engine.events.sets import MemberCreated, MemberDeleted, MemberRefused
from sandbox.engine.indexes.rosters import POD_INDEX, POD_NAME, REVISION, Roster
from sandbox.engine.records import Json, Pod, Resource

_FEWEST_IN_VIEW = 63
_MOST_CREATED = 5000  # in one sync


def sync(cluster: Cluster, key: str) -> None:
    owner = cluster.resources.get(key)
    if not owner:
        return
    claim_roster(cluster, owner)
    members = None
    try:
        members = _Members(cluster, owner)
        members.advance()
    except ApiError as error:
        retries.retry_later(cluster, owner, error.denial)
    else:
        retries.succeeded(cluster, owner)
    if members:
        members.report()


class _Members:
    """A StatefulSet with its pods, for the length of one sync."""

    def __init__(self, cluster: Cluster, owner: Resource) -> None:
        self.cluster, self.owner, spec = cluster, owner, owner.spec
        start = spec.get("ordinals", {}).get("start", 0)
        self.ordinals = range(start, start + spec["replicas"])
        self.history = History(cluster, owner, "controller.kubernetes.io/hash")
        self.update = self.history.latest
        self.current = self.history.named(owner.status.get("currentRevision", "")) or self.update
        self.rolls: bool = spec["updateStrategy"]["type"] == "RollingUpdate"
        self.partition: int | None = spec["updateStrategy"].get("rollingUpdate", {}).get("partition")

    @property
    def roster(self) -> Roster:
        return roster_of(self.cluster, self.owner).against(self._in_view())

    def _in_view(self) -> range:
        """The first ordinals: all, or so many that some are vacant. The rest then cost no time or memory."""
        taken = len(roster_of(self.cluster, self.owner).slots)
        return self.ordinals[: max(2 ** (2 * taken).bit_length() - 1, _FEWEST_IN_VIEW)]

    def _pod(self, ordinal: int) -> Pod | None:
        return self.cluster.pods.get(f"{self.owner.namespace}/{self.owner.name}-{ordinal}")

    def _lagging(self) -> set[int]:
        """The wanted ordinals whose pod is not available, and those in view that have none."""
        roster = self.roster
        ailing = unavailable(self.cluster, self.owner, roster).values()
        return roster.vacant.union([ordinal for ordinal in ailing if ordinal in self.ordinals])

    def advance(self) -> None:
        cluster, owner = self.cluster, self.owner
        if owner.status.get("observedGeneration") != owner.generation:
            for ordinal, pods in sorted(self.roster.slots.items()):
                for pod in pods.values() if ordinal >= 0 else ():
                    claims.follow_policy(cluster, owner, pod, scaled_away=ordinal not in self.ordinals)
        if owner.spec["podManagementPolicy"] == "Parallel":
            self._all_at_once()
        elif self._one_at_a_time():
            return
        if self.rolls:
            self._replace_next()

    def _one_at_a_time(self) -> bool:
        """Whether it has to wait for a pod to come or go."""
        if lagging := self._lagging():
            self._tend(min(lagging))
            return True
        roster = self.roster
        last = max(roster.unwanted, default=-1)
        if last < 0:
            return False
        ailing = [each for each in unavailable(self.cluster, self.owner, roster).values() if each >= 0]
        if last not in ailing or last == min(ailing):
            self._delete(last)
        return True

    def _all_at_once(self) -> None:
        failure, end = None, self.ordinals.stop
        lagging, most = sorted(self._lagging()), len(self.cluster.pods) + _MOST_CREATED
        for ordinal in lagging:
            if ordinal >= end:
                break
            if len(self.cluster.pods) >= most and not failure:
                return  # its new pods wake it again
            try:
                self._tend(ordinal)
            except ApiError as error:
                # Upstream works in batches of 1, 2, 4... and finishes the one that failed.
                position = ordinal - self.ordinals.start
                batch_end = min(2 ** (position + 1).bit_length() - 1, position + 500)
                failure, end = failure or error, min(end, self.ordinals.start + batch_end)
        if failure:
            raise failure
        if not self.roster.vacant:
            for ordinal in sorted(self.roster.unwanted - {-1}, reverse=True):
                self._delete(ordinal)

    def _tend(self, ordinal: int) -> None:
        pod = self._pod(ordinal) if ordinal in self.roster.slots else None
        if not pod:
            self._create(ordinal)
        elif pod.finished:
            self._delete(ordinal)
        elif not pod.node:
            claims.create_missing(self.cluster, self.owner, pod.name)

    def _create(self, ordinal: int) -> None:
        cluster, owner, name = self.cluster, self.owner, f"{self.owner.name}-{ordinal}"
        held_back = self.partition
        if held_back is None:
            held_back = owner.status.get("currentReplicas", 0) if self.rolls else 0
        revision = self.current if ordinal < self.ordinals.start + held_back else self.update
        template = template_in(revision)
        stamps = {"labels": {POD_NAME: name, POD_INDEX: str(ordinal), REVISION: revision.name}}
        spec: Json = {"hostname": name, **claims.volumes(owner, template, name)}
        if owner.spec["serviceName"]:
            spec["subdomain"] = owner.spec["serviceName"]
        try:
            claims.create_missing(cluster, owner, name)
            pod = stamped_pod(cluster, owner, template, stamps, spec, name=name)
        except ApiError as error:
            if error.denial.code != 409:
                cluster.emit(owner, MemberRefused(name, str(error), error.denial))
            raise
        cluster.emit(owner, MemberCreated(name))
        claims.follow_policy(cluster, owner, pod, scaled_away=False)

    def _delete(self, ordinal: int) -> None:
        pod = self._pod(ordinal)
        if pod and pod.deleted is None:
            self.cluster.emit(self.owner, MemberDeleted(pod.name))
            delete_pod(self.cluster, pod)

    def _replace_next(self) -> None:
        """The highest outdated pod goes once all above it are available, whether or not it is itself."""
        outdated = [
            pods[below - 1][0]
            for revision, pods in self.roster.by_revision.items()
            if revision != self.update.name and (below := bisect_left(pods, (self.ordinals.stop,)))
        ]
        highest = max(outdated, default=-1)
        if highest >= max(self._lagging() | {self.ordinals.start + (self.partition or 0)}):
            slots, out_of_view = self.roster.slots, self.ordinals[len(self._in_view()) :]
            if all(each in slots for each in range(max(highest, out_of_view.start), out_of_view.stop)):
                self._delete(highest)

    def report(self) -> None:
        cluster, owner, roster = self.cluster, self.owner, self.roster
        replicas = len(cluster.pod_index.by_owner.get(owner.uid, ()))
        ready, updated = len(roster.ready), len(roster.by_revision.get(self.update.name, ()))
        done = self.rolls and updated == ready == replicas == len(self.ordinals)
        current = self.update.name if done else self.current.name
        status = {
            "observedGeneration": owner.generation,
            "replicas": replicas,
            **counters(
                readyReplicas=ready,
                currentReplicas=len(roster.by_revision.get(current, ())),
                updatedReplicas=updated,
            ),
            "currentRevision": current,
            "updateRevision": self.update.name,
            "collisionCount": self.history.collisions,
            "availableReplicas": ready - len(unripe(cluster, owner, roster)),
        }
        cluster.set_status(owner, status)
        self.history.forget_oldest(lambda each: each.name == current or each.name in roster.by_revision)


STATEFUL_SET = Controller("StatefulSet", sync)
