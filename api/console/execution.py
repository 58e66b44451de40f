"""Carrying out a line on a stored sandbox."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from api.console import help
from api.console.failures import Failure, needs_real_kubectl
from api.console.line import HELP, NAMESPACE, Arguments, read_arguments, split, verbs_first
from api.console.session import Session
from api.console.shapes import ConsoleLine, ConsoleReply
from api.console.verb import Verb
from api.console.verbs import verb_of, verbs_under
from sandbox import playback, sandboxes
from sandbox.engine.actions import Action, Result
from sandbox.history.labels import LONGEST
from sandbox.models import Sandbox, Token
from sandbox.store import turns
from sandbox.store.watch_cache import cache_of

_VIEW_ONLY = "this link can only view. Fork the sandbox to get a copy that you can change."


def execute(token: Token, typed: ConsoleLine) -> ConsoleReply:
    try:
        words = verbs_first(split(typed.line))
        verb, rest = verb_of(words)
        if not verb:
            return ConsoleReply("\n".join(_without_verb(words)), failed=False, edit=None)
        arguments = read_arguments(rest, verb.flags)
        if arguments.switch(HELP):
            return ConsoleReply("\n".join(help.manual(verb)), failed=False, edit=None)
        _check(verb, arguments, token)
    except Failure as failure:
        return ConsoleReply(str(failure), failed=True, edit=None)
    namespace = arguments.text(NAMESPACE) or typed.namespace
    if verb.measures:
        with turns.on_its_own():  # or the shared caches would follow a revision that may be rolled back
            playback.play_slice(token.sandbox.id)  # the engine's clock trails while nothing is due
    opened = partial(_changing, line=typed.line) if verb.changes else looking
    with opened(token.sandbox, namespace) as session, session.carrying_on():
        verb.run(session, arguments)
    return session.reply()


def _without_verb(words: Sequence[str]) -> list[str]:
    topic = [word for word in words if word not in ("help", "-h", "--help")]
    if verb := verb_of(topic)[0]:
        return help.manual(verb)
    if verbs := verbs_under(topic):
        return help.overview(verbs)
    unknown = " ".join(topic[: 2 if verbs_under(topic[:1]) else 1])
    raise needs_real_kubectl(f'the console has no command "{unknown}"')


def _check(verb: Verb, arguments: Arguments, token: Token) -> None:
    if verb.changes and not token.can_edit:
        raise Failure(_VIEW_ONLY)
    if "[-- " not in verb.usage:  # to the others, what follows `--` is more of the same
        arguments.words += arguments.trailing


@contextmanager
def looking(sandbox: Sandbox, namespace: str) -> Iterator[Session]:
    def never(action: Action) -> list[Result]:
        raise AssertionError("a verb that acts must say that it changes things")

    with turns.reading(sandbox.id) as (stored, sim):
        yield Session(stored, sim.cluster, cache_of(stored), namespace, never)


@contextmanager
def _changing(sandbox: Sandbox, namespace: str, line: str) -> Iterator[Session]:
    """All that the line does is one step of history, which is called after it."""
    with turns.locked(sandbox.id) as stored, turns.changing(stored) as turn:
        cache = cache_of(stored)
        playback.catch_up(stored, turn.sim)

        def perform(action: Action) -> list[Result]:
            turns.stage(stored, turn)
            if not turn.step:
                turns.begin_step(stored, turn, line.strip()[:LONGEST])
            return sandboxes.perform(turn, action)

        yield Session(stored, turn.sim.cluster, cache, namespace, perform)
        # In the same turn, since under an Idempotency-Key a second would have to load the engine anew.
        if turn.step and playback.stands_idle(stored):
            turns.stage(stored, turn)
            playback.play_in_real_time(stored, turn.sim)
