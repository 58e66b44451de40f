"""Working back from an exported pod to the template that it was made from."""

from collections.abc import Sequence

from sandbox.engine.admission.pods import tolerate_node_loss
from sandbox.engine.cluster import Cluster
from sandbox.engine.indexes.rosters import STAMPED
from sandbox.engine.objects.annotations import PREFIX
from sandbox.engine.objects.placement import REQUIRED
from sandbox.engine.objects.resources import all_containers
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Json, Labels, Pod, Resource

_ONE_PODS_OWN = ("priority", "preemptionPolicy", "overhead", "ephemeralContainers", "hostname", "subdomain")


def common_labels(cluster: Cluster, pods: Sequence[Pod]) -> Labels:
    first, *rest = [cluster.groups[each].shape.labels for each in dict.fromkeys(pod.template for pod in pods)]
    return {
        key: value
        for key, value in first.items()
        if key not in STAMPED and all(labels.get(key) == value for labels in rest)
    }


def template_from(cluster: Cluster, pods: Sequence[Pod]) -> Json:
    """From the newest of them, less what admission and its controller added to it."""
    shape = cluster.shape(pods[-1])
    spec = {field: value for field, value in shape.spec.items() if field not in _ONE_PODS_OWN}
    added: Json = {}
    tolerate_node_loss(added)
    spec["tolerations"] = [each for each in shape.tolerations if each not in added["tolerations"]]
    if shape.owner and shape.owner.kind == "DaemonSet" and "nodeAffinity" in spec.get("affinity", ()):
        spec["affinity"] = spec["affinity"] | {
            "nodeAffinity": spec["affinity"]["nodeAffinity"] | {REQUIRED: None}
        }
    # What the import noted of one pod reaches the next by its workload's habits, if it should at all.
    annotations = {
        key: text for key, text in shape.template.annotations.items() if not key.startswith(PREFIX)
    }
    return {"metadata": {"labels": common_labels(cluster, pods), "annotations": annotations}, "spec": spec}


def could_be_from(shape: PodShape, template: Json) -> bool:
    """Webhooks add containers and defaults, and move images to other registries."""
    actual = {each["name"]: each for each in all_containers(shape.spec)}
    return all(
        (own := actual.get(each["name"]))
        and own["image"].rpartition("/")[2] == each["image"].rpartition("/")[2]
        and all(
            each["resources"].get(side, {}).items() <= own["resources"].get(side, {}).items()
            for side in ("requests", "limits")
        )
        for each in all_containers(template["spec"])
    )


def is_observed(workload: Resource) -> bool:
    """Whether its controller had seen its present template when it was exported."""
    return bool(workload.status.get("observedGeneration", workload.generation) >= workload.generation)
