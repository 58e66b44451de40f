"""The part of a KubeletConfiguration that decides allocatable and eviction."""

from functools import lru_cache

import msgspec

from sandbox.engine.objects.durations import parse_duration
from sandbox.engine.objects.quantity import Quantity, whole_units

MEMORY_SIGNAL = "memory.available"
DISK_SIGNAL = "nodefs.available"
IMAGE_SIGNAL = "imagefs.available"
_DEFAULT_HARD = {MEMORY_SIGNAL: "100Mi", DISK_SIGNAL: "10%", IMAGE_SIGNAL: "15%"}
_SIGNALS = {MEMORY_SIGNAL, "pid.available"} | {
    f"{disk}.{what}" for disk in ("nodefs", "imagefs", "containerfs") for what in ("available", "inodesFree")
}
_LONGEST = 20_000

Settings = dict[str, str | int | float]


class KubeletConfig(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    eviction_hard: Settings | None = None
    eviction_soft: Settings = {}
    eviction_soft_grace_period: dict[str, str] = {}
    eviction_max_pod_grace_period: int = 0
    eviction_minimum_reclaim: Settings = {}
    eviction_pressure_transition_period: str = "5m"
    merge_default_eviction_settings: bool = False
    kube_reserved: Settings = {}
    system_reserved: Settings = {}
    max_pods: int = 110
    api_version: str = ""
    kind: str = ""

    @staticmethod
    @lru_cache(maxsize=64)
    def parse(text: str) -> KubeletConfig:
        if len(text) > _LONGEST or "*" in text or text.count("[") + text.count("{") > 50:
            raise ValueError("must be a short KubeletConfiguration without aliases")
        try:
            config = msgspec.yaml.decode(text.strip() or "{}", type=KubeletConfig)
        except msgspec.DecodeError as error:
            raise ValueError(str(error)) from None
        for settings in (config.hard, config.eviction_soft, config.eviction_minimum_reclaim):
            for signal in settings:
                if signal not in _SIGNALS:
                    raise ValueError(f"unsupported eviction signal {signal}")
                if threshold(settings, signal, 100).milli < 0:
                    raise ValueError(f"eviction threshold {signal} must be positive")
        for signal in config.eviction_soft:
            if signal not in config.eviction_soft_grace_period:
                raise ValueError(f"grace period must be specified for the soft eviction threshold {signal}")
        for period in (
            *config.eviction_soft_grace_period.values(),
            config.eviction_pressure_transition_period,
        ):
            parse_duration(period)
        for resource in config.kube_reserved | config.system_reserved:
            if config.reserved(resource) < 0:
                raise ValueError(f"resource quantity for {resource} cannot be negative")
        return config

    @property
    def hard(self) -> Settings:
        """Setting any hard threshold drops the other defaults."""
        if self.eviction_hard is None or self.merge_default_eviction_settings:
            return {**_DEFAULT_HARD, **(self.eviction_hard or {})}
        return self.eviction_hard

    def reserved(self, resource: str) -> int:
        parts = (self.kube_reserved.get(resource, 0), self.system_reserved.get(resource, 0))
        return sum(whole_units(resource, Quantity.parse(str(part))) for part in parts)


def threshold(settings: Settings, signal: str, capacity: int) -> Quantity:
    """In bytes, or 0 where there is none. `0%` and `100%` both switch a threshold off."""
    text = str(settings.get(signal, 0))
    if text.endswith("%"):
        share = Quantity.parse(text[:-1]).milli
        return Quantity.of_bytes(0 if share == 100_000 else capacity * share // 100_000)
    return Quantity.parse(text)


DEFAULT_CONFIG = KubeletConfig()
