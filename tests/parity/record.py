"""Record what real Kubernetes does with a case, keeping only what it does every time."""

import json

from tests.parity.observe import best, outcomes, snapshot, written

_SLOW = (
    "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "PodDisruptionBudget", "ResourceQuota",
    "PersistentVolume", "NoExecute",
)  # fmt: skip


def play(cluster, steps, *, with_objects=False, quiet=None):
    """One run: the facts after each step, and whether a coin toss between nodes could have shaped them."""
    quiet = quiet or (2.5 if any(f'"{word}"' in json.dumps(steps) for word in _SLOW) else 0.3)
    cluster.prepare_for(steps)
    history, before, shaky, tossed = [], {}, set(), False
    for step in steps:
        results = outcomes(cluster.act(step))
        cluster.settle(quiet)
        after, decisions = snapshot(cluster), cluster.new_scores()
        moved = {o for o in after["owners"] if after[f"nodes {o}"] != before.get(f"nodes {o}")}
        facts = {"results": results, **after, **(written(cluster, step) if with_objects else {})}
        if len(decisions) == 1 and not shaky and decisions[0][0].replace("/", "/Pod/") in moved:
            pod, nodes = decisions[0]
            facts[f"scores {pod}"] = {n: {p: s for p, s in by.items() if s} for n, by in nodes.items()}
        tied = any(len(best(nodes)) > 1 for _, nodes in decisions)
        tossed |= bool(moved and shaky) or (tied and len(decisions) > 1)
        shaky = (shaky | moved if tied or shaky else shaky) & set(after["owners"])
        for name in after["owners"]:
            del facts[f"nodes {name}" if name in shaky else f"spread {name}"]
            if after.get(f"why {name}") == before.get(f"why {name}"):
                facts.pop(f"why {name}", None)  # the scheduler rewrites it only when it retries
        history.append(facts)
        before = after
    return history, tossed


def agreed(runs):
    """The facts that every run agrees on, and the names of those that varied."""
    first, *others = runs
    kept, varied = [], []
    for index, facts in enumerate(first):
        steady = {k: v for k, v in facts.items() if all(run[index].get(k) == v for run in others)}
        kept.append(steady)
        varied += [f"step {index + 1}: {key}" for key in facts if key not in steady]
    return kept, varied


def record(cluster, case):
    """Write the case's answer, and return the facts left out of it."""
    options = {"with_objects": case.name.startswith("api-")}
    first, tossed = play(cluster, case.steps, **options)
    others = [play(cluster, case.steps, **options)[0] for _ in range(4 if tossed else 1)]
    answer, varied = agreed([first, *others])
    case.write_answer(answer)
    return varied
