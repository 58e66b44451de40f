from collections.abc import Callable
from typing import NamedTuple

from api.console.line import HELP, NAMESPACE, Arguments, Flag
from api.console.session import Session


class Verb(NamedTuple):
    """A command of the console. Parsing, help and completion all read this."""

    name: str
    usage: str
    summary: str
    run: Callable[[Session, Arguments], None]
    own_flags: tuple[Flag, ...] = ()
    changes: bool = False
    kinds: tuple[str, ...] = ()  # the ones worth completing, if not all are
    measures: bool = False  # reads usage, which moves although no object does

    @property
    def flags(self) -> tuple[Flag, ...]:
        return (*self.own_flags, NAMESPACE, HELP)
