"""Every command of the console, and how a line names one."""

from collections.abc import Sequence

from api.console import describe
from api.console.verb import Verb
from api.console.verbs import change, create, get, label, nodes, rollout, top

VERBS = {
    verb.name: verb
    for module in (get, describe, top, create, change, label, nodes, rollout)
    for verb in module.VERBS
}
_SYNONYMS = {
    "deploy": "deployment",
    "ns": "namespace",
    "nodes": "node",
    "no": "node",
    "pods": "pod",
    "po": "pod",
}


def verb_of(words: Sequence[str]) -> tuple[Verb | None, Sequence[str]]:
    """The verb that these words begin with, and the words after it."""
    for length in (1, 2):
        name = " ".join([*words[:1], *(_SYNONYMS.get(word, word) for word in words[1:length])])
        if name in VERBS:
            return VERBS[name], words[length:]
    return None, words


def verbs_under(words: Sequence[str]) -> list[Verb]:
    """`rollout` has several, and no words at all have every one."""
    return [verb for verb in VERBS.values() if verb.name.split()[: len(words)] == list(words)]
