"""`help`, which is drawn from the verbs themselves."""

from collections.abc import Sequence

from api.console.failures import REAL_KUBECTL
from api.console.text import aligned
from api.console.verb import Verb


def overview(verbs: Sequence[Verb]) -> list[str]:
    return [
        *aligned(f"{verb.name}\t{verb.summary}" for verb in verbs),
        "",
        '"help COMMAND" shows its flags. Tab completes, and "kubectl" in front is optional.',
        REAL_KUBECTL,
    ]


def manual(verb: Verb) -> list[str]:
    usage = f"Usage: {verb.name} {verb.usage}"
    return [f"{verb.summary}.", "", usage, "", "Flags:", *(f"  {flag}" for flag in verb.flags)]
