"""The files, folders and archives that are named on a command line."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from io import FileIO
from pathlib import Path, PurePosixPath

from sandbox.formats import bundles
from sandbox.formats.documents import as_text, read_bytes
from sandbox.formats.errors import InputError, in_file
from sandbox.formats.limits import MAX_BYTES, AliasAllowance
from sandbox.formats.sources import Source, read_source

STANDARD_INPUT = "-"


def read_files(arguments: Sequence[str]) -> list[list[Source]]:
    """What each argument holds."""
    allowance = AliasAllowance()
    try:
        return [_read(argument, allowance) for argument in arguments]
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", file=error.filename) from None


def read_file(name: str, data: bytes, allowance: AliasAllowance, most: int = MAX_BYTES) -> list[Source]:
    if bundles.is_archive(name):
        return bundles.read_archive(name, data, allowance, most)
    if Path(name).stem.lower() == "kustomization":
        raise bundles.not_rendered(name)
    return [read_source(name, as_text(data), allowance)]


def shown(argument: str) -> str:
    return "standard input" if argument == STANDARD_INPUT else argument


def _read(argument: str, allowance: AliasAllowance) -> list[Source]:
    if argument != STANDARD_INPUT and Path(argument).is_dir():
        return bundles.read_entries(_entries(Path(argument)), allowance)
    with in_file(shown(argument)):
        if argument == STANDARD_INPUT:
            data = read_bytes(sys.stdin.buffer)
        else:
            with Path(argument).open("rb") as stream:
                data = read_bytes(stream)
    return read_file(shown(argument), data, allowance)


def _entries(folder: Path) -> Iterator[bundles.Entry]:
    top = folder.resolve().name.lstrip(".")  # which may be a bundle's cluster-resources
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            within = PurePosixPath(top, *path.relative_to(folder).parts)
            yield bundles.Entry(str(path), within, partial(FileIO, path))
