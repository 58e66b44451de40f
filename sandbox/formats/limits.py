"""How much input is accepted, and the check that data is plain JSON within those limits."""

import re
import sys
from typing import Any

from sandbox.formats.errors import InputError
from sandbox.formats.scalars import as_number

MAX_BYTES = 512 * 2**20
MAX_REQUEST_BYTES = 64 * 2**20
MAX_DEPTH = 100
MAX_ALIASED_VALUES = 250_000
CHARACTERS_PER_VALUE = 32  # so that a long text weighs more than a word
MAX_SECONDS = 366 * 24 * 3600

TOO_LARGE = f"the input is larger than {MAX_BYTES // 2**20} MiB"
TOO_DEEP = f"the data is nested more than {MAX_DEPTH} levels deep"
NOT_FINITE = "JSON has no infinity or NaN; put the value in quotes if it is text"

_VALUE_MARKS = ("[", "{", ",", "\n", "- ")
_CONTAINERS = (dict, list)
_VALUES_ALWAYS_READ = 2_000_000
_LEAST_CHARACTERS_PER_VALUE = 6
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")  # PostgreSQL refuses the first, and UTF-8 the rest


class AliasAllowance:
    """What YAML aliases may still add. Texts nested in one input share one."""

    def __init__(self) -> None:
        self._left = MAX_ALIASED_VALUES

    def spend(self, values: int) -> None:
        self._left -= values
        if self._left < 0:
            raise InputError(f"aliases expand to more than {MAX_ALIASED_VALUES:,} values")


def check_density(text: str) -> None:
    """Before it is parsed. Text such as `[[],[],…]` takes many times the memory that real data does."""
    most = max(len(text) // _LEAST_CHARACTERS_PER_VALUE, _VALUES_ALWAYS_READ)
    if len(text) > most and sum(map(text.count, _VALUE_MARKS)) > most:
        raise InputError(f"the input has more than {most:,} values, which is too many for its size")


def plain_copy(value: Any, depth: int = 0) -> Any:
    """A copy that is safe to store: finite numbers, whole characters, no NUL and bounded nesting."""
    if isinstance(value, str):
        return value if value.isascii() and "\0" not in value else _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, _CONTAINERS):
        if depth >= MAX_DEPTH:
            raise InputError(TOO_DEEP)
        if isinstance(value, list):
            return [plain_copy(item, depth + 1) for item in value]
        return {plain_copy(key): plain_copy(item, depth + 1) for key, item in value.items()}
    if value is None or isinstance(value, bool):
        return value
    if not abs(value) <= sys.float_info.max:
        raise InputError(NOT_FINITE)
    return as_number(value)
