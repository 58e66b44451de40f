"""Which files of a folder or an archive are input, and what a support bundle's files hold."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression.zstd import ZstdError
from functools import partial
from lzma import LZMAError
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from sandbox.engine.objects.kinds import KINDS
from sandbox.engine.records import Json
from sandbox.formats import usage
from sandbox.formats.documents import as_text, read_bytes
from sandbox.formats.errors import InputError, in_file
from sandbox.formats.limits import MAX_BYTES, TOO_LARGE, AliasAllowance
from sandbox.formats.sources import Source, read_source

_SUFFIXES = (".yaml", ".yml", ".json")
_MAY_BE_USAGE = (".csv", ".tsv", ".txt")
_ARCHIVES = (".tar", ".tar.gz", ".tgz", ".zip")
_BUNDLE = "cluster-resources"
_MOST_MEMBERS = 200_000
_OF_DECOMPRESSORS = (zlib.error, LZMAError, ZstdError, OSError, EOFError)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, *_OF_DECOMPRESSORS, RuntimeError, ValueError, OverflowError)
_IN_A_BUNDLE = {
    "pvs": "PersistentVolume",
    "pvcs": "PersistentVolumeClaim",
    "resourcequota": "ResourceQuota",
} | {
    KINDS[kind].plural: kind
    for kind in [
        "Node",
        "Namespace",
        "Pod",
        "Deployment",
        "ReplicaSet",
        "StatefulSet",
        "DaemonSet",
        "Job",
        "CronJob",
        "Service",
        "Event",
        "LimitRange",
        "ResourceQuota",
        "PodDisruptionBudget",
        "PriorityClass",
        "StorageClass",
    ]
}


class Entry(NamedTuple):
    name: str  # as it is shown
    path: PurePosixPath  # within its folder or archive
    open: Callable[[], IO[bytes] | None]


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVES)


def read_archive(name: str, data: bytes, allowance: AliasAllowance, most: int = MAX_BYTES) -> list[Source]:
    """Nothing is unpacked to disk, and no more than `most` bytes into memory."""
    try:
        return sorted(read_entries(_members(name, data, most), allowance, most), key=lambda each: each.name)
    except _DAMAGE as error:
        raise InputError(f"this archive cannot be read: {error}", file=name) from None


def _members(name: str, data: bytes, most: int) -> Iterator[Entry]:
    if name.lower().endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(data)) as zipped:
            for each in zipped.infolist():
                yield Entry(
                    f"{name}/{each.filename}", PurePosixPath(each.filename), partial(zipped.open, each)
                )
        return
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for count, member in enumerate(archive):
            # What is passed over, such as logs, has to be decompressed all the same.
            if count > _MOST_MEMBERS or member.offset_data + member.size > 16 * most:
                raise InputError(TOO_LARGE, file=name)
            if member.isfile():
                yield Entry(
                    f"{name}/{member.name}", PurePosixPath(member.name), partial(archive.extractfile, member)
                )


def read_entries(entries: Iterator[Entry], allowance: AliasAllowance, most: int = MAX_BYTES) -> list[Source]:
    """Of a support bundle, only the lists of the kinds that are simulated: it also holds logs and secrets."""
    texts: list[tuple[Entry, str, Json | None]] = []
    in_bundle = False
    for entry in entries:
        parts, suffix = entry.path.parts, entry.path.suffix.lower()
        if any(part.startswith(".") or part == "__MACOSX" for part in parts if part not in (".", "..")):
            continue
        in_bundle |= _BUNDLE in parts
        implied = _implied(parts[parts.index(_BUNDLE) + 1 :]) if _BUNDLE in parts else None
        if implied or (_BUNDLE not in parts and suffix in (*_SUFFIXES, *_MAY_BE_USAGE)):
            with in_file(entry.name):
                data = _read(entry, most, only_usage=suffix in _MAY_BE_USAGE)
            most -= len(data)
            texts += [(entry, as_text(data), implied)] if data else []
    return [
        _source(entry, text, allowance, implied) for entry, text, implied in texts if implied or not in_bundle
    ]


def _read(entry: Entry, most: int, *, only_usage: bool) -> bytes:
    stream = entry.open()
    assert stream
    with stream:
        head = stream.read(8192)
        if only_usage and not usage.is_usage(as_text(head)):
            return b""
        return head + read_bytes(stream, max(most - len(head), 0))


def _source(entry: Entry, text: str, allowance: AliasAllowance, implied: Json | None) -> Source:
    if entry.path.stem.lower() == "kustomization":
        raise not_rendered(entry.name)
    return read_source(entry.name, text, allowance, implied)


def not_rendered(name: str) -> InputError:
    return InputError("render a kustomization first: kubectl kustomize FOLDER | kubesandbox run -", file=name)


def _implied(parts: tuple[str, ...]) -> Json | None:
    """For `nodes.json` or `pods/NAMESPACE.json`."""
    if not 1 <= len(parts) <= 2 or not parts[-1].endswith(".json") or parts[-1].endswith("-errors.json"):
        return None
    kind = _IN_A_BUNDLE.get(parts[0].removesuffix(".json").replace("-", ""))
    return {"apiVersion": KINDS[kind].api_version, "kind": kind} if kind else None
