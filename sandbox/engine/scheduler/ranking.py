"""The scores that a decision keeps. Every bound pod has them and few are ever read, so they are packed."""

from functools import cache

import msgspec

from sandbox.engine.records import Decision

_PLUGINS = (  # stored by position
    "TaintToleration",
    "NodeAffinity",
    "NodeResourcesFit",
    "PodTopologySpread",
    "InterPodAffinity",
    "NodeResourcesBalancedAllocation",
    "ImageLocality",
)

pack = msgspec.msgpack.Encoder().encode
"""Takes the plugins' codes; the nodes; each varying plugin's scores over them; the other plugins' scores."""
_unpack = msgspec.msgpack.Decoder(tuple[bytes, list[str], list[int], list[int]]).decode


@cache
def codes_of(plugins: tuple[str, ...]) -> bytes:
    return bytes(map(_PLUGINS.index, plugins))


def scores_by_node(decision: Decision) -> dict[str, dict[str, int]]:
    """Weighted, for all the nodes that fitted, or the best few in a large cluster."""
    if not decision.ranking:
        return {}
    codes, nodes, varying, constant = _unpack(decision.ranking)
    plugins = [_PLUGINS[code] for code in codes]
    return {
        node: dict(zip(plugins, varying[position :: len(nodes)] + constant, strict=True))
        for position, node in enumerate(nodes)
    }
