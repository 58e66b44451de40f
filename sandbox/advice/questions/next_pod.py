"""The pod that a workload would make next."""

from sandbox.advice.admission import Admitted, admitted
from sandbox.advice.manifests import template_in
from sandbox.engine.cluster import Cluster
from sandbox.engine.controllers.stateful_set import claims
from sandbox.engine.records import Resource


def next_pod(cluster: Cluster, workload: Resource) -> Admitted:
    template = template_in({"kind": workload.kind, **workload.body})
    spec = template["spec"] | claims.volumes(workload, template, workload.name)
    return admitted(cluster, workload.namespace, workload.name, template | {"spec": spec})
