"""The addresses and ports that the API server gives a Service. No traffic reaches them."""

from collections.abc import Container, Iterable
from ipaddress import IPv4Network
from itertools import chain

from sandbox.engine.admission.validation.fields import Problems
from sandbox.engine.cluster import Cluster
from sandbox.engine.errors import ApiError, invalid
from sandbox.engine.identity import digest
from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json

_ADDRESSES = IPv4Network("10.96.0.0/16")
_HOSTS = range(257, _ADDRESSES.num_addresses - 1)
_NODE_PORTS = range(30086, 32768)  # the lower ones are left for those who choose their own


def allocate(cluster: Cluster, item: Json, uid: str, old: Json | None) -> None:
    spec, before = item["spec"], old["spec"] if old else {}
    if spec["type"] == "ExternalName":
        return
    if "clusterIP" in before:
        _keep_address(item, before["clusterIP"])
    elif "clusterIP" not in spec:
        taken = {each.spec.get("clusterIP") for each in cluster.index.by_kind.get("Service", {}).values()}
        addresses = (str(_ADDRESSES[host]) for host in _from_anywhere(_HOSTS, uid))
        spec["clusterIP"] = _first_free(addresses, taken, "serviceIP")
    spec["clusterIPs"] = [spec["clusterIP"]]
    defaults = {"ipFamilies": ["IPv4"], "ipFamilyPolicy": "SingleStack", "internalTrafficPolicy": "Cluster"}
    item["spec"] = spec = defaults | spec
    if spec["type"] == "ClusterIP":
        for port in spec.get("ports", ()):
            port.pop("nodePort", None)
        return
    spec.setdefault("externalTrafficPolicy", "Cluster")
    if spec["type"] == "NodePort" or spec.setdefault("allocateLoadBalancerNodePorts", True):
        _allocate_ports(cluster, spec, before, uid)


def _keep_address(item: Json, address: str) -> None:
    if (wanted := item["spec"].setdefault("clusterIP", address)) != address:
        problems = Problems()
        problems.invalid("spec.clusterIPs[0]", [wanted], "may not change once set")
        raise invalid(KINDS["Service"], item["metadata"]["name"], problems)


def _allocate_ports(cluster: Cluster, spec: Json, before: Json, uid: str) -> None:
    earlier = {port.get("name"): port.get("nodePort") for port in before.get("ports", ())}
    specs = [spec, *(each.spec for each in cluster.of_kind("Service"))]
    taken = {port.get("nodePort") for each in specs for port in each.get("ports", ())}
    for port in spec.get("ports", ()):
        if not port.get("nodePort"):
            kept = earlier.get(port.get("name"))
            port["nodePort"] = kept or _first_free(_from_anywhere(_NODE_PORTS, uid), taken, "nodePort")
            taken.add(port["nodePort"])


def _from_anywhere(numbers: range, uid: str) -> Iterable[int]:
    start = digest(uid) % len(numbers)
    return chain(numbers[start:], numbers[:start])


def _first_free(candidates: Iterable[object], taken: Container[object], what: str) -> object:
    for candidate in candidates:
        if candidate not in taken:
            return candidate
    raise ApiError(500, f"Internal error occurred: failed to allocate a {what}: range is full")
