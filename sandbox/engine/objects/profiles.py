"""A KubeSchedulerConfiguration, read into one profile for each scheduler name."""

from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from sandbox.engine.records import SECOND, Json

DEFAULT_SCHEDULER = "default-scheduler"
Percent = Annotated[int, Meta(ge=0, le=100)]

_FILTERS = (
    "NodeUnschedulable", "TaintToleration", "NodeAffinity", "NodePorts", "NodeResourcesFit", "VolumeBinding",
    "PodTopologySpread", "InterPodAffinity",
)  # fmt: skip
_WEIGHTS = {
    "TaintToleration": 3,
    "NodeAffinity": 2,
    "NodeResourcesFit": 1,
    "PodTopologySpread": 2,
    "InterPodAffinity": 2,
    "NodeResourcesBalancedAllocation": 1,
    "ImageLocality": 1,
}
_ALWAYS_ON = {"preEnqueue": "SchedulingGates", "queueSort": "PrioritySort", "bind": "DefaultBinder"}
_INERT = ("NodeName", "VolumeRestrictions", "NodeVolumeLimits", "VolumeZone", "DynamicResources")
_KNOWN = {"DefaultPreemption", *_FILTERS, *_WEIGHTS, *_ALWAYS_ON.values(), *_INERT}


class _Strict(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    pass


class _Args(_Strict, frozen=True):
    api_version: str = ""
    kind: str = ""


class Weighted(_Strict, frozen=True):
    name: str
    weight: Annotated[int, Meta(ge=0, le=2**31)] = 0


_COMPUTE = (Weighted("cpu"), Weighted("memory"))


class _Point(_Strict, frozen=True):
    score: Annotated[int, Meta(ge=0, le=10)] = 0
    utilization: Percent = 0


class _Ratio(_Strict, frozen=True):
    shape: tuple[_Point, ...] = ()


class Strategy(_Strict, frozen=True):
    type: Literal["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"] = "LeastAllocated"
    resources: tuple[Weighted, ...] = _COMPUTE
    requested_to_capacity_ratio: _Ratio = _Ratio()

    def __post_init__(self) -> None:
        points = [point.utilization for point in self.requested_to_capacity_ratio.shape]
        if self.type == "RequestedToCapacityRatio" and not points:
            raise ValueError("at least one point must be specified")
        if points != sorted(set(points)):
            raise ValueError("utilization values must be sorted in increasing order")
        if any(each.weight > 100 for each in self.resources):
            raise ValueError("a resource's weight must be in the range (0, 100]")


class FitArgs(_Args, frozen=True):
    ignored_resources: tuple[str, ...] = ()
    ignored_resource_groups: tuple[str, ...] = ()
    scoring_strategy: Strategy = Strategy()


class BalanceArgs(_Args, frozen=True):
    resources: tuple[Weighted, ...] = _COMPUTE


class PodAffinityArgs(_Args, frozen=True):
    hard_pod_affinity_weight: Percent = 1
    ignore_preferred_terms_of_existing_pods: bool = False


class SpreadArgs(_Args, frozen=True):
    default_constraints: tuple[Json, ...] = ()
    defaulting_type: Literal["System", "List"] = "System"

    def __post_init__(self) -> None:
        if self.defaulting_type == "System" and self.default_constraints:
            raise ValueError("defaultingType must be List when defaultConstraints are not empty")
        if any("labelSelector" in each for each in self.default_constraints):
            raise ValueError("constraint must not define a selector, as they deduced for each pod")


class NodeAffinityArgs(_Args, frozen=True):
    added_affinity: Json = {}


class PreemptionArgs(_Args, frozen=True):
    min_candidate_nodes_percentage: Percent = 10
    min_candidate_nodes_absolute: Annotated[int, Meta(ge=0)] = 100


class _PluginSet(_Strict, frozen=True):
    enabled: tuple[Weighted, ...] = ()
    disabled: tuple[Weighted, ...] = ()

    def __post_init__(self) -> None:
        for plugin in self.enabled:
            if plugin.name not in _KNOWN:
                raise ValueError(f'plugin "{plugin.name}" does not exist')

    def over(self, inherited: dict[str, int]) -> dict[str, int]:
        """Plugins and their weights, once this set has had its say."""
        off = {plugin.name for plugin in self.disabled}
        kept = {} if "*" in off else {name: weight for name, weight in inherited.items() if name not in off}
        return kept | {plugin.name: plugin.weight or 1 for plugin in self.enabled}


class _PluginConfig(_Strict, frozen=True):
    name: str
    args: Json = {}


_ExtensionPoint = Literal[
    "multiPoint", "preEnqueue", "queueSort", "preFilter", "filter", "postFilter", "preScore", "score",
    "reserve", "permit", "preBind", "bind", "postBind",
]  # fmt: skip


class _Profile(_Strict, frozen=True):
    scheduler_name: str = DEFAULT_SCHEDULER
    percentage_of_nodes_to_score: Percent | None = None
    plugins: dict[_ExtensionPoint, _PluginSet] = {}
    plugin_config: tuple[_PluginConfig, ...] = ()


class _Configuration(_Strict, frozen=True):
    profiles: tuple[_Profile, ...] = ()
    percentage_of_nodes_to_score: Percent = 0
    pod_initial_backoff_seconds: Annotated[int, Meta(gt=0, le=3600)] = 1
    pod_max_backoff_seconds: Annotated[int, Meta(gt=0, le=3600)] = 10
    extenders: tuple[Json, ...] = ()
    # How the program runs, which changes no decision.
    client_connection: Any = None
    delay_cache_until_active: Any = None
    enable_contention_profiling: Any = None
    enable_profiling: Any = None
    leader_election: Any = None
    parallelism: Any = None


class Profile(NamedTuple):
    filters: tuple[str, ...]
    weights: dict[str, int]
    preempts: bool
    percentage: int  # of the nodes to score; 0 leaves it to the cluster's size
    first_backoff: int
    longest_backoff: int
    fit: FitArgs
    balance: BalanceArgs
    pod_affinity: PodAffinityArgs
    spread: SpreadArgs
    node_affinity: NodeAffinityArgs
    preemption: PreemptionArgs


_ARGS: dict[str, type[_Args]] = {
    "NodeResourcesFit": FitArgs,
    "NodeResourcesBalancedAllocation": BalanceArgs,
    "InterPodAffinity": PodAffinityArgs,
    "PodTopologySpread": SpreadArgs,
    "NodeAffinity": NodeAffinityArgs,
    "DefaultPreemption": PreemptionArgs,
}


def read_profiles(body: Json) -> dict[str, Profile]:
    """Raises ValueError, also for what would change decisions and is not modelled."""
    configuration = msgspec.convert(body, _Configuration)
    if configuration.extenders:
        raise ValueError("extenders cannot be simulated")
    if configuration.pod_max_backoff_seconds < configuration.pod_initial_backoff_seconds:
        raise ValueError("podMaxBackoffSeconds must be greater than or equal to podInitialBackoffSeconds")
    profiles = {}
    for written in configuration.profiles or (_Profile(),):
        if written.scheduler_name in profiles:
            raise ValueError(f'two profiles have the schedulerName "{written.scheduler_name}"')
        profiles[written.scheduler_name] = _read_profile(written, configuration)
    return profiles


def _read_profile(written: _Profile, configuration: _Configuration) -> Profile:
    sets: dict[Any, _PluginSet] = written.plugins
    everywhere = sets.get("multiPoint", _PluginSet()).over(
        dict.fromkeys((*_FILTERS, *sorted(_KNOWN)), 1) | _WEIGHTS
    )

    def at(point: str) -> dict[str, int]:
        return sets.get(point, _PluginSet()).over(everywhere)

    for point, plugin in _ALWAYS_ON.items():
        if plugin not in at(point):
            raise ValueError(f"a profile without {plugin} cannot be simulated")
    # Plugins that the filter point names itself run first.
    order = [*(plugin.name for plugin in sets.get("filter", _PluginSet()).enabled), *at("filter")]
    filters = tuple(name for name in dict.fromkeys(order) if name in _FILTERS)
    weights = {name: at("score")[name] for name in _WEIGHTS if name in at("score")}
    for point, active, independent in (
        ("preFilter", filters, ("NodeUnschedulable", "TaintToleration")),
        (
            "preScore",
            weights,
            ("NodeAffinity", "NodeResourcesFit", "NodeResourcesBalancedAllocation", "ImageLocality"),
        ),
    ):
        if broken := [name for name in active if name not in at(point) and name not in independent]:
            raise ValueError(
                f"{broken[0]} cannot be simulated without its {point} step: enable it under multiPoint"
            )
    given = {each.name: each.args for each in written.plugin_config}
    if unknown := sorted(given.keys() - _KNOWN):
        raise ValueError(f'pluginConfig: plugin "{unknown[0]}" does not exist')
    own_percentage = written.percentage_of_nodes_to_score
    return Profile(
        filters,
        weights,
        "DefaultPreemption" in at("postFilter"),
        configuration.percentage_of_nodes_to_score if own_percentage is None else own_percentage,
        configuration.pod_initial_backoff_seconds * SECOND,
        configuration.pod_max_backoff_seconds * SECOND,
        *[_read_args(name, given.get(name, {})) for name in _ARGS],
    )


def _read_args(plugin: str, args: Json) -> Any:
    try:
        return msgspec.convert(args, _ARGS[plugin])
    except ValueError as error:
        raise ValueError(f"args of {plugin}: {error}") from None


DEFAULT_PROFILES = read_profiles({})
