"""What the console's two calls take and give."""

from typing import Annotated

import msgspec

from sandbox.formats.fields import Form

LONGEST_LINE = 2000


class ConsoleLine(Form, kw_only=True):
    line: Annotated[str, msgspec.Meta(max_length=LONGEST_LINE)]
    namespace: Annotated[str, msgspec.Meta(min_length=1, max_length=63)] = "default"


class ObjectToEdit(msgspec.Struct):
    kind: str
    namespace: str
    name: str


class ConsoleReply(msgspec.Struct):
    """What kubectl would have printed, its errors included."""

    output: str
    failed: bool
    edit: ObjectToEdit | None


class Completions(msgspec.Struct):
    """Whole words, each of which could replace the line's last, which may be empty."""

    words: list[str]
