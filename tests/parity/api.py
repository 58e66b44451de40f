"""Where the Kubernetes API keeps the kinds that cases use."""

# kind -> (API prefix, plural, namespaced), in an order that is safe to delete in
KINDS = {
    "HorizontalPodAutoscaler": ("apis/autoscaling/v2", "horizontalpodautoscalers", True),
    "Deployment": ("apis/apps/v1", "deployments", True),
    "ReplicaSet": ("apis/apps/v1", "replicasets", True),
    "StatefulSet": ("apis/apps/v1", "statefulsets", True),
    "DaemonSet": ("apis/apps/v1", "daemonsets", True),
    "ControllerRevision": ("apis/apps/v1", "controllerrevisions", True),
    "CronJob": ("apis/batch/v1", "cronjobs", True),
    "Job": ("apis/batch/v1", "jobs", True),
    "Pod": ("api/v1", "pods", True),
    "PodDisruptionBudget": ("apis/policy/v1", "poddisruptionbudgets", True),
    "ResourceQuota": ("api/v1", "resourcequotas", True),
    "LimitRange": ("api/v1", "limitranges", True),
    "Service": ("api/v1", "services", True),
    "ConfigMap": ("api/v1", "configmaps", True),
    "Secret": ("api/v1", "secrets", True),
    "PersistentVolumeClaim": ("api/v1", "persistentvolumeclaims", True),
    "PersistentVolume": ("api/v1", "persistentvolumes", False),
    "StorageClass": ("apis/storage.k8s.io/v1", "storageclasses", False),
    "PriorityClass": ("apis/scheduling.k8s.io/v1", "priorityclasses", False),
    "RuntimeClass": ("apis/node.k8s.io/v1", "runtimeclasses", False),
    "Node": ("api/v1", "nodes", False),
    "Namespace": ("api/v1", "namespaces", False),
}
STRATEGIC = {"Content-Type": "application/strategic-merge-patch+json"}
MERGE = {"Content-Type": "application/merge-patch+json"}


def path(kind, namespace=None, name=""):
    prefix, plural, namespaced = KINDS[kind]
    scope = f"namespaces/{namespace}/" if namespaced and namespace else ""
    return f"{prefix}/{scope}{plural}/{name}".rstrip("/")


def path_of(kind, metadata):
    return path(kind, metadata.get("namespace", "default"), metadata["name"])
