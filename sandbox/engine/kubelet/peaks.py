"""The most that pods will use if they are left alone. On most nodes that rules out any shortage."""

from sandbox.engine.cluster import Cluster
from sandbox.engine.objects.curves import LARGEST, highest
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.records import Pod


def pod_peaks(pod: Pod, shape: PodShape) -> tuple[int, int]:
    """Memory and CPU."""
    memory, cpu = shape.peaks
    for run in pod.runs or ():
        memory += highest(run.memory) if run.memory else 0
        cpu += highest(run.cpu) if run.cpu else 0
    return LARGEST if pod.volumes else memory, cpu


def node_peaks(cluster: Cluster, node: str) -> tuple[int, int]:
    index = cluster.pod_index
    notes = index.node_notes.get(node) or index.node_notes.setdefault(node, {})
    if "peaks" not in notes:
        each = [pod_peaks(pod, cluster.shape(pod)) for pod in index.on_node.get(node, {}).values()]
        notes["peaks"] = sum([memory for memory, _ in each]), sum([cpu for _, cpu in each])
    peaks: tuple[int, int] = notes["peaks"]
    return peaks


def may_lack_cpu(cluster: Cluster, name: str, more: int = 0) -> bool:
    """The system is taken to use what is reserved for it."""
    node = cluster.nodes.by_name.get(name)
    return bool(node and 0 < node.allocatable.get("cpu", 0) < node_peaks(cluster, name)[1] + more)
