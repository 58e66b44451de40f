"""The one error that all bad input ends in."""

from collections.abc import Iterator
from contextlib import contextmanager

FieldPath = tuple[str | int, ...]


class InputError(Exception):
    """Input that cannot be read. Each layer that it passes adds what it knows of the place."""

    def __init__(
        self,
        message: str,
        *,
        field: str | None = None,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.path: FieldPath = () if field is None else (field,)
        self.file = file
        self.line = line  # from 1, like the column
        self.column = column

    @property
    def field(self) -> str | None:
        """The path as people write it: `steps[2].use.memory`."""
        spelled = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return spelled.removeprefix(".") or None

    def __str__(self) -> str:
        place = (self.file, self.line and f"line {self.line}", self.column and f"column {self.column}")
        return ": ".join(filter(None, (", ".join(map(str, filter(None, place))), self.field, self.message)))


@contextmanager
def within(*path: str | int) -> Iterator[None]:
    """Errors raised inside are about something under this field."""
    try:
        yield
    except InputError as error:
        error.path = (*path, *error.path)
        raise


@contextmanager
def in_file(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.file = name
        raise
