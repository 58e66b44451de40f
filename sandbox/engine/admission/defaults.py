"""What the API server fills in, by type. Each rule gets a freshly decoded value and may change it."""

from collections.abc import Callable

from sandbox.engine.admission.workloads import WORKLOAD_RULES
from sandbox.engine.objects.quantity import spelled
from sandbox.engine.objects.resources import (
    COMPUTE,
    all_containers,
    container_total,
)
from sandbox.engine.records import Json

CONSTANTS: dict[str, Json] = {
    "v1.Container": {
        "resources": {},
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    },
    "v1.ContainerPort": {"protocol": "TCP"},
    "v1.Probe": {"timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3},
    "v1.GRPCAction": {"service": ""},
    "v1.ResourceFieldSelector": {"divisor": "0"},
    "v1.HostPathVolumeSource": {"type": ""},
    "v1.HTTPGetAction": {"path": "/", "scheme": "HTTP"},
    "v1.ObjectFieldSelector": {"apiVersion": "v1"},
    "v1.ConfigMapVolumeSource": {"defaultMode": 0o644},
    "v1.SecretVolumeSource": {"defaultMode": 0o644},
    "v1.ProjectedVolumeSource": {"defaultMode": 0o644},
    "v1.DownwardAPIVolumeSource": {"defaultMode": 0o644},
    "v1.PodSpec": {
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
    },
    "v1.ReplicaSetSpec": {"replicas": 1},
    "v1.DeploymentSpec": {"replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600},
    "v1.PriorityClass": {"value": 0, "preemptionPolicy": "PreemptLowerPriority"},
    "v1.ServiceSpec": {"type": "ClusterIP", "sessionAffinity": "None"},
    "v1.ServicePort": {"protocol": "TCP"},
    "v1.Secret": {"type": "Opaque"},
    "v1.PersistentVolumeClaimSpec": {"volumeMode": "Filesystem"},
}


def _container(container: Json) -> None:
    if "imagePullPolicy" not in container:
        name, pinned, _ = container.get("image", "").partition("@")
        tag = name.rpartition("/")[2].partition(":")[2]
        container["imagePullPolicy"] = "Always" if tag == "latest" or not (tag or pinned) else "IfNotPresent"


def _volume(volume: Json) -> None:
    if volume.keys() <= {"name"}:
        volume["emptyDir"] = {}


def _pod_spec(spec: Json) -> None:
    if account := spec.get("serviceAccountName") or spec.get("serviceAccount"):
        spec["serviceAccountName"] = spec["serviceAccount"] = account


def _deployment(spec: Json) -> None:
    strategy = spec.setdefault("strategy", {})
    if strategy.setdefault("type", "RollingUpdate") == "RollingUpdate":
        strategy["rollingUpdate"] = {
            "maxUnavailable": "25%",
            "maxSurge": "25%",
            **strategy.get("rollingUpdate", {}),
        }


def _limit_range_item(item: Json) -> None:
    if item.get("type") == "Container":
        default = item.get("max", {}) | item.get("default", {})
        request = item.get("min", {}) | default | item.get("defaultRequest", {})
        item.update(
            {field: value for field, value in (("default", default), ("defaultRequest", request)) if value}
        )


def _service_port(port: Json) -> None:
    port.setdefault("targetPort", port.get("port", 0))


def _namespace(namespace: Json) -> None:
    metadata = namespace["metadata"]
    if "name" in metadata:
        metadata.setdefault("labels", {})["kubernetes.io/metadata.name"] = metadata["name"]
    namespace["spec"] = {"finalizers": ["kubernetes"]}


def _pod(pod: Json) -> None:
    pod["spec"] = for_pod(pod["spec"])


RULES: dict[str, Callable[[Json], None]] = {
    "v1.Container": _container,
    "v1.Volume": _volume,
    "v1.PodSpec": _pod_spec,
    "v1.DeploymentSpec": _deployment,
    "v1.LimitRangeItem": _limit_range_item,
    "v1.ServicePort": _service_port,
    "v1.Namespace": _namespace,
    "v1.Pod": _pod,
    **WORKLOAD_RULES,
}


def for_pod(template_spec: Json) -> Json:
    """A copy with the defaults that only a pod gets. Admission may change its containers."""
    spec = {"enableServiceLinks": True, **template_spec}
    if spec["terminationGracePeriodSeconds"] < 0:
        spec["terminationGracePeriodSeconds"] = 1
    for field in ("initContainers", "containers"):
        if field in spec:
            spec[field] = [dict(container) for container in spec[field]]
    for container in all_containers(spec):
        resources = container["resources"]
        if "limits" in resources:
            container["resources"] = {
                **resources,
                "requests": resources["limits"] | resources.get("requests", {}),
            }
        if spec.get("hostNetwork") and "ports" in container:
            container["ports"] = [
                {"hostPort": port.get("containerPort"), **port} for port in container["ports"]
            ]
    if limits := spec.get("resources", {}).get("limits"):
        summed = {
            name: v for name, v in spelled(container_total(spec, "requests")).items() if name in COMPUTE
        }
        spec["resources"] = {
            **spec["resources"],
            "requests": limits | summed | spec["resources"].get("requests", {}),
        }
    return spec
