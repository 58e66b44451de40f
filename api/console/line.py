"""From a typed line to words and flags, by the rules of a shell and of kubectl."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from api.console.failures import Failure, needs_real_kubectl

_QUOTED = re.compile(r"""'[^']*'|"(?:[^"\\$`]|\\.)*"|\\.""")
_SHELL_SIGN = re.compile(r"[|;&<>`$]")
_TRUTHS = {"true": True, "false": False}
_PROGRAMS = ("kubectl", "k")


class Flag(NamedTuple):
    name: str
    letter: str = ""
    value: str = ""  # what help calls its value; a switch has none
    choices: tuple[str, ...] = ()

    @property
    def spellings(self) -> tuple[str, ...]:
        return (f"-{self.letter}", f"--{self.name}") if self.letter else (f"--{self.name}",)

    def __str__(self) -> str:
        return f"{', '.join(self.spellings)} {'|'.join(self.choices) or self.value}".rstrip()


NAMESPACE = Flag("namespace", "n", "NAME")
HELP = Flag("help", "h")


@dataclass
class Arguments:
    """What follows a command's name."""

    words: list[str] = field(default_factory=list)
    flags: dict[Flag, list[str]] = field(default_factory=dict)
    trailing: list[str] = field(default_factory=list)  # after `--`

    def text(self, flag: Flag, default: str = "") -> str:
        return self.flags.get(flag, [default])[-1]

    def switch(self, flag: Flag) -> bool:
        return _TRUTHS[self.text(flag, "false")]

    def items(self, flag: Flag) -> list[str]:
        """Of a flag that may be repeated, or list several with commas."""
        return [item for text in self.flags.get(flag, ()) for item in text.split(",") if item]

    def number(self, flag: Flag) -> int | None:
        if flag not in self.flags:
            return None
        text = self.text(flag)
        if not re.fullmatch(r"[+-]?[0-9]{1,18}", text):
            raise Failure(f'invalid argument "{text}" for "--{flag.name}" flag: not a whole number')
        return int(text)

    def require(self, flag: Flag) -> None:
        if flag not in self.flags:
            raise Failure(f'required flag(s) "{flag.name}" not set')


def split(line: str) -> list[str]:
    """Its words, without a leading `kubectl`."""
    if not line.replace("\t", " ").isprintable():
        raise Failure("the line has a line break or another character that cannot be printed")
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise Failure(f"cannot read the line: {str(error).lower()}") from None
    if sign := _SHELL_SIGN.search(_QUOTED.sub("", line)):
        raise needs_real_kubectl(f'the console is not a shell, so "{sign[0]}" means nothing here')
    return words[1:] if words and words[0] in _PROGRAMS else words


def verbs_first(words: Sequence[str]) -> list[str]:
    """Turns `-n shop get pods` into `get pods -n shop`."""
    start = 0
    while start < len(words) and words[start].startswith("-"):
        start += 2 if words[start] in NAMESPACE.spellings else 1
    end = words.index("--", start) if "--" in words[start:] else len(words)
    verbs_end = next((at for at in range(start, end) if words[at].startswith("-")), end)
    return [*words[start:verbs_end], *words[:start], *words[verbs_end:]]


def read_arguments(words: Sequence[str], known: Sequence[Flag]) -> Arguments:
    arguments, rest = Arguments(), iter(words)
    for word in rest:
        if word == "--":
            arguments.trailing = list(rest)
        elif word.startswith("-") and word != "-":
            for flag, written in _flags_in(word, known):
                arguments.flags.setdefault(flag, []).append(_value(flag, written, rest))
        else:
            arguments.words.append(word)
    return arguments


def _flags_in(word: str, known: Sequence[Flag]) -> Iterator[tuple[Flag, str | None]]:
    """With any value that is written into the word: `--output=wide`, `-o=wide`, `-Aowide`."""
    if word.startswith("--"):
        name, equals, written = word.partition("=")
        yield flag_spelled(name, known), written if equals else None
        return
    for position, letter in enumerate(word[1:], 2):
        flag, written = flag_spelled(f"-{letter}", known), word[position:]
        if written.startswith("=") or (flag.value and written):
            yield flag, written.removeprefix("=")
            return
        yield flag, None


def flag_spelled(spelling: str, known: Sequence[Flag]) -> Flag:
    for flag in known:
        if spelling in flag.spellings:
            return flag
    raise needs_real_kubectl(f"this command has no flag {spelling} in the console")


def _value(flag: Flag, written: str | None, rest: Iterator[str]) -> str:
    if written is None:
        written = next(rest, None) if flag.value else "true"
    if written is None:
        raise Failure(f"flag needs an argument: --{flag.name}")
    if not flag.value and written not in _TRUTHS:
        raise Failure(f'invalid argument "{written}" for "--{flag.name}" flag: expected true or false')
    if flag.choices and written not in flag.choices:
        raise needs_real_kubectl(f"in the console, --{flag.name} is one of {', '.join(flag.choices)}")
    return written
