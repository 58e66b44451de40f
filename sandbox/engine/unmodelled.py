"""What the simulator keeps but does not act on, so that it can say so where the user meets it."""

from sandbox.engine.admission.habits import Injections
from sandbox.engine.admission.workloads import workload_notices
from sandbox.engine.cluster import Cluster
from sandbox.engine.events.wording import listed
from sandbox.engine.objects.kinds import KINDS, SIMULATED, WORKLOADS, Kind, resource_key
from sandbox.engine.objects.profiles import DEFAULT_SCHEDULER
from sandbox.engine.records import Json

NO_PART = "kept, but plays no part in the simulation"
_GATEKEEPERS = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration", "ValidatingAdmissionPolicy")


def notices(kind: Kind, item: Json) -> list[str]:
    """For a decoded object."""
    found = []
    if kind.name == "Secret":
        found.append("kept without its values")
    elif kind.name not in KINDS:
        found.append("kept, but no operator runs here: any pods that it stands for are not simulated")
    elif kind.name in _GATEKEEPERS:
        found.append("kept, but not enforced: a real cluster might change or refuse objects because of it")
    elif kind.name not in SIMULATED and kind.name in (*WORKLOADS, "ReplicationController"):
        found.append("kept, but its pods are not simulated")
    elif kind.name not in SIMULATED:
        found.append(NO_PART)
    elif kind.name == "KubeSchedulerConfiguration":
        profiles = item["profiles"] if isinstance(item.get("profiles"), list) else []
        names = [each.get("schedulerName") for each in profiles if isinstance(each, dict)]
        if names and None not in names and DEFAULT_SCHEDULER not in names:
            found.append(
                f"it has no profile named {DEFAULT_SCHEDULER}, so pods that name no scheduler will wait"
            )
    found += workload_notices(kind.name, item)
    metadata = item["metadata"]
    if "finalizers" in metadata:
        found.append("finalizers are kept, but do not hold up deletion")
    level = metadata.get("labels", {}).get("pod-security.kubernetes.io/enforce", "privileged")
    if kind.name == "Namespace" and level != "privileged":
        found.append("Pod Security is not enforced: a real cluster might refuse pods that run here")
    return found


def injection_notices(cluster: Cluster, kind: Kind, namespace: str) -> list[str]:
    """For a new object."""
    seen = cluster.recall(Injections, resource_key("Namespace", "", namespace))
    if not seen or kind.name not in ("Pod", *WORKLOADS):
        return []
    return [f"a webhook adds {listed(seen.names)} to other pods in its namespace, but not here to new ones"]


def placement_caveats(spec: Json) -> list[str]:
    """What a real scheduler would weigh for this pod, and this one does not."""
    found = []
    if any("persistentVolumeClaim" in volume or "ephemeral" in volume for volume in spec.get("volumes", ())):
        found.append(
            "Only the node affinity of an existing PersistentVolume is modelled. The zone of a provisioned "
            "volume, access modes and attach limits could also rule nodes out."
        )
    if "resourceClaims" in spec:
        found.append(
            "Device claims are not modelled: a real cluster would also need a node that can meet them."
        )
    return found
