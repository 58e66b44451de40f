"""What counting alone proves about the whole cluster: that no plan exists, or how long one must be."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from sandbox.engine.events.wording import amount, bare, listed, plural
from sandbox.engine.indexes.nodes import Ints
from sandbox.engine.objects.shapes import PodShape
from sandbox.engine.rearranging.survey import NEVER, Survey

_BLOCK_SIZES = 32


def _departures(survey: Survey, need: Ints, asks: Ints) -> Ints:
    """By node, how many pods at least have to leave it: the largest first, resource by resource."""
    short = np.where(need > 0, need - survey.free, 0)
    freed = np.sort(survey.by_node(asks), axis=1)[:, ::-1].cumsum(axis=1)
    too_few = freed < short[:, None, :]
    counts = np.where(too_few[:, -1], NEVER, too_few.sum(axis=1) + (short > 0))
    most: Ints = counts.max(axis=1)
    return most


def moves_by_host(survey: Survey, shape: PodShape) -> Ints:
    """By node, the fewest moves that could give the pod room there."""
    need = np.array(survey.need(shape))
    any_pods = _departures(survey, need, survey.asks)
    # A pod for which no node has room costs at least one more move, off the node that it goes to.
    easy_pods = _departures(survey, need, survey.asks * (survey.chains == 1)[:, None])
    return np.maximum(np.minimum(easy_pods, any_pods + 1), survey.forced(shape))


def fewest_moves(survey: Survey, shapes: Sequence[PodShape]) -> int:
    """No plan that places all of these pods has fewer."""
    distinct = list({shape.template.id: shape for shape in shapes}.values())
    alone = max(int(moves_by_host(survey, shape).min()) for shape in distinct)
    if len(shapes) == 1:
        return alone
    # Take each to be as small as the smallest, and share them out among the nodes in the cheapest way.
    need = survey.needs(distinct).min(axis=0)
    usable = np.logical_or.reduce([survey.board.reach(shape) for shape in distinct])
    costs = np.array([_departures(survey, count * need, survey.asks) for count in range(len(shapes) + 1)])
    best = np.array([0] + [NEVER] * len(shapes))
    for cost in costs.T[usable]:
        before = best.copy()
        for count in np.flatnonzero(cost[1:] < NEVER) + 1:
            best[count:] = np.minimum(best[count:], before[:-count] + cost[count])
    return max(alone, int(best[-1]))


def obstacle(survey: Survey, keys: Sequence[str]) -> str:
    """Why no rearrangement can place these pods, if that is plain from counting."""
    shapes = [survey.board.shape(key) for key in keys]
    for key in {shape.template.id: key for key, shape in zip(keys, shapes, strict=True)}.values():
        if why := _no_host(survey, key):
            return why
    needs = survey.needs(shapes)
    for position in range(len(survey.resources)):
        if why := _too_little(survey, position, needs[:, position]):
            return why
    return ""


def _no_host(survey: Survey, key: str) -> str:
    board, name = survey.board, bare(key)
    shape = board.shape(key)
    reach = board.reach(shape)
    if not reach.any():
        return f"no node would take {name} even if it were empty"
    if moves_by_host(survey, shape).min() < NEVER:
        return ""
    hosts = survey.forced(shape) < NEVER
    if not hosts.any():
        blocking = [each for each, near in survey.in_the_way(shape) if (near & reach).any()]
        why = f"a host port or anti-affinity keeps {name} away from pods that cannot move"
        return f"{why}: {staying(survey, blocking)}"
    why = f"no node that {name} may use would have room for it, even with every movable pod gone"
    big_enough = hosts.copy()
    for resource, wanted in zip(survey.resources, survey.need(shape), strict=True):
        big_enough &= board.cluster.nodes.allocatable(resource) >= wanted
    there = [each for each in survey.pinned if big_enough[board.row(each)]]
    return f"{why}: {staying(survey, there)}" if there else f"no node that {name} may use is large enough"


def staying(survey: Survey, keys: Sequence[str]) -> str:
    """The commonest reasons why some of these pods are pinned, each with a pod that it is true of."""
    by_reason: dict[str, list[str]] = {}
    for key in keys:
        if key in survey.pinned:
            by_reason.setdefault(survey.pinned[key], []).append(bare(key))
    phrases = []
    for reason, names in sorted(by_reason.items(), key=lambda item: -len(item[1]))[:3]:
        others = f" (like {plural(len(names) - 1, 'other')})" if len(names) > 1 else ""
        phrases.append(f"{names[0]}{others} {reason}")
    return "; ".join(phrases)


def _too_little(survey: Survey, position: int, wanted: Ints) -> str:
    resource, asks = survey.resources[position], survey.asks[:, position]
    free = np.maximum(survey.free[:, position], 0)
    if free.sum() < wanted.sum():
        have, need = amount(resource, int(free.sum())), amount(resource, int(wanted.sum()))
        return f"moving pods frees nothing in all, and the cluster has {have} free against {need} wanted"
    # A pod fills at least as many whole blocks of any size as go into it, and so does a node's room.
    room = survey.most_room[:, position] - survey.free[:, position] + free
    sizes = np.concatenate((wanted, asks))
    for block, _ in Counter(sizes[sizes > 0].tolist()).most_common(_BLOCK_SIZES):
        held, needed = int((room // block).sum()), int((sizes // block).sum())
        if held < needed:
            counts = listed(
                [f"the nodes have room for {held:,}", f"the pods that could move in need {needed:,}"]
            )
            return f"counted in whole blocks of {amount(resource, block)}, {counts}"
    return ""
