"""The kubelets' own loops."""

from sandbox.engine.kubelet.eviction import EVICTION

KUBELET = (EVICTION,)
