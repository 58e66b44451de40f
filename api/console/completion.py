"""What could come next on a line: verbs, kinds, names, flags and their values."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from api.console.failures import Failure
from api.console.line import NAMESPACE, Flag, flag_spelled, read_arguments, split, verbs_first
from api.console.session import Session
from api.console.subjects import kinds_called
from api.console.verb import Verb
from api.console.verbs import verb_of, verbs_under
from sandbox.engine.objects.kinds import KINDS, SIMULATED, SINGLETONS, Kind

MOST_WORDS = 200


def complete(session: Session, line: str) -> list[str]:
    before, _, last = line.rpartition(" ")
    with suppress(Failure):  # nothing can follow a mistake
        words = {word for word in _candidates(session, split(before), last) if word.startswith(last)}
        return sorted(words)[:MOST_WORDS]
    return []


def _candidates(session: Session, typed: list[str], last: str) -> Iterable[str]:
    if typed and typed[-1] in NAMESPACE.spellings:
        return _values(session, NAMESPACE)
    words = verbs_first(typed)
    verb, rest = verb_of(words)
    if not verb:
        return _verb_words(words)
    if flag := _awaiting_value(verb, rest):
        return _values(session, flag)
    if last.startswith("-"):
        spelling, equals, _ = last.partition("=")
        if equals:
            return (f"{spelling}={value}" for value in _values(session, flag_spelled(spelling, verb.flags)))
        return (f"--{flag.name}" for flag in verb.flags)
    arguments = read_arguments(rest, verb.flags)
    session.namespace = arguments.text(NAMESPACE) or session.namespace
    return _subjects(session, verb, arguments.words, last)


def _verb_words(words: Sequence[str]) -> list[str]:
    if words and words[0] == "help":
        return [word for word in _verb_words(words[1:]) if word != "help"]
    if len(words) > 1 and words[-2] in NAMESPACE.spellings:
        words = words[:-2]
    following = [word for verb in verbs_under(words) for word in verb.name.split()[len(words) :][:1]]
    return following if words else [*following, "help"]


def _awaiting_value(verb: Verb, words: Sequence[str]) -> Flag | None:
    spellings = {spelling: flag for flag in verb.flags if flag.value for spelling in flag.spellings}
    return spellings.get(words[-1]) if words else None


def _values(session: Session, flag: Flag) -> Iterable[str]:
    return _names(session, KINDS["Namespace"]) if flag == NAMESPACE else flag.choices


def _subjects(session: Session, verb: Verb, words: list[str], last: str) -> Iterable[str]:
    if not verb.usage.startswith("TYPE"):
        return (name for kind in verb.kinds for name in _names(session, KINDS[kind]))
    if "/" in last:
        word = last.partition("/")[0]
        return (f"{word}/{name}" for kind in kinds_called(session, word) for name in _names(session, kind))
    if not words:
        return _kind_words(session, verb)
    names = (name for kind in kinds_called(session, words[0]) for name in _names(session, kind))
    return (name for name in names if name not in words)


def _kind_words(session: Session, verb: Verb) -> list[str]:
    """Of the many kinds, those that are simulated or that the sandbox has."""
    stored = {kind for kind, objects in session.cluster.index.by_kind.items() if objects}
    kinds = verb.kinds or {*SIMULATED, "Event", *stored} - SINGLETONS.keys()
    return [each.kind.plural for each in session.served if each.kind.name in kinds]


def _names(session: Session, kind: Kind) -> list[str]:
    return [each.name for each in session.listed(kind, session.namespace)]
