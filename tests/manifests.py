"""Small manifests with dull defaults, for the tests and benchmarks of the server."""


def manifest(api_version, kind, name, labels=None, namespace=None, annotations=None, **fields):
    metadata = {"name": name, "labels": labels, "namespace": namespace, "annotations": annotations}
    metadata = {field: value for field, value in metadata.items() if value}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def node(name="node1", cpu=16, memory="16Gi", labels=None):
    return manifest("v1", "Node", name, labels, status={"allocatable": {"cpu": str(cpu), "memory": memory}})


def pod_spec(memory="64Mi", cpu="10m", **fields):
    requests = {"memory": memory, "cpu": cpu}
    return {"containers": [{"name": "app", "image": "app:1", "resources": {"requests": requests}}], **fields}


def pod(name="solo", labels=None, namespace=None, annotations=None, **spec):
    return manifest("v1", "Pod", name, labels, namespace, annotations, spec=pod_spec(**spec))


def deployment(name="web", replicas=3, **spec):
    template = {"metadata": {"labels": {"app": name}}, "spec": pod_spec(**spec)}
    fields = {"replicas": replicas, "selector": {"matchLabels": {"app": name}}, "template": template}
    return manifest("apps/v1", "Deployment", name, spec=fields)


def crash_loop(name="crasher"):
    """Has something due for ever, so a long run of it does not end by itself."""
    return pod(name, annotations={"kubesandbox/run-for": "1s", "kubesandbox/exit-code": "1"})


def quota(name="cap", **hard):
    return manifest("v1", "ResourceQuota", name, spec={"hard": hard})
