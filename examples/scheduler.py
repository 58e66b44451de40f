"""A scheduler for the pods that say `schedulerName: tidy`. It works on a sandbox and on a real cluster.

A pod that requests no memory is not placed. Its Deployment is given a request, which replaces the pod.
Any other goes to the fullest node that still has room for it.

    pip install kubernetes
    KUBECONFIG=sandbox.kubeconfig python scheduler.py
"""

from decimal import Decimal
from http import HTTPStatus

from kubernetes import client, config, watch
from kubernetes.utils import parse_quantity

NAME = "tidy"
DEFAULT_REQUEST = "128Mi"
UNFINISHED = "status.phase!=Succeeded,status.phase!=Failed"


def memory_of(pod: client.V1Pod) -> Decimal:
    requests = [container.resources.requests or {} for container in pod.spec.containers]
    return sum((parse_quantity(each.get("memory", 0)) for each in requests), Decimal(0))


def free_memory(core: client.CoreV1Api) -> dict[str, Decimal]:
    """Of the nodes that take any pod."""
    nodes = [node for node in core.list_node().items if not node.spec.taints]
    free = {node.metadata.name: parse_quantity(node.status.allocatable["memory"]) for node in nodes}
    for pod in core.list_pod_for_all_namespaces(field_selector=UNFINISHED).items:
        if pod.spec.node_name in free:
            free[pod.spec.node_name] -= memory_of(pod)
    return free


def bind(core: client.CoreV1Api, pod: client.V1Pod) -> None:
    name, free = pod.metadata.name, free_memory(core)
    fitting = [node for node in free if free[node] >= memory_of(pod)]
    if not fitting:
        print(f"{name} fits nowhere yet", flush=True)
        return
    node = min(fitting, key=free.__getitem__)
    binding = {"metadata": {"name": name}, "target": {"kind": "Node", "name": node}}
    # The answer is a Status, which the client would try to read as a Binding.
    core.create_namespaced_pod_binding(name, pod.metadata.namespace, binding, _preload_content=False)
    print(f"{name} goes to {node}", flush=True)


def owner(item: client.V1Pod | client.V1ReplicaSet, kind: str) -> str | None:
    return next((each.name for each in item.metadata.owner_references or () if each.kind == kind), None)


def give_requests(apps: client.AppsV1Api, pod: client.V1Pod) -> None:
    """A pod's own requests cannot be added later, so the change goes into its Deployment's template."""
    namespace, replica_set = pod.metadata.namespace, owner(pod, "ReplicaSet")
    name = replica_set and owner(apps.read_namespaced_replica_set(replica_set, namespace), "Deployment")
    while name:
        deployment = apps.read_namespaced_deployment(name, namespace)
        for container in deployment.spec.template.spec.containers:
            container.resources.requests = {"memory": DEFAULT_REQUEST} | (container.resources.requests or {})
        try:
            apps.replace_namespaced_deployment(name, namespace, deployment)
            return
        except client.ApiException as error:
            if error.status != HTTPStatus.CONFLICT:  # else its controller wrote first: read it again
                raise


def main() -> None:
    config.load_kube_config()
    core, apps = client.CoreV1Api(), client.AppsV1Api()
    waiting = f"spec.schedulerName={NAME},spec.nodeName="
    while True:  # each new watch begins with all that still wait, so those get another try
        events = watch.Watch().stream(
            core.list_pod_for_all_namespaces, field_selector=waiting, resource_version="0", timeout_seconds=10
        )
        for pod in (event["object"] for event in events if event["type"] == "ADDED"):
            try:
                if memory_of(pod):
                    bind(core, pod)
                else:
                    give_requests(apps, pod)
            except client.ApiException as error:
                if error.status not in (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT):  # else it has just gone
                    raise


if __name__ == "__main__":
    main()
