"""What a workload's update strategy allows."""

from sandbox.engine.objects.metadata import scaled
from sandbox.engine.records import Json, Resource


def strategy_field(kind: str) -> str:
    return "strategy" if kind == "Deployment" else "updateStrategy"


def rolling(workload: Resource) -> Json:
    """maxSurge and maxUnavailable, as written. Empty for a workload that never surges."""
    if workload.kind not in ("Deployment", "DaemonSet"):
        return {}
    strategy = workload.spec[strategy_field(workload.kind)]
    return strategy.get("rollingUpdate", {}) if strategy["type"] == "RollingUpdate" else {}


def needs_a_spare(workload: Resource) -> bool:
    """Whether a new pod has to be ready before any old one may stop."""
    if not (limits := rolling(workload)):
        return False
    replicas = workload.spec.get("replicas", 1)
    surge = scaled(limits["maxSurge"], replicas, round_up=True)
    return bool(surge) and not scaled(limits["maxUnavailable"], replicas, round_up=False)
