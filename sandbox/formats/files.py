"""Files and folders named on a command line, as one scenario to play."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sandbox.engine.actions import Apply
from sandbox.engine.records import Json
from sandbox.formats.documents import Document, read_documents, read_text
from sandbox.formats.errors import InputError, in_file
from sandbox.formats.limits import AliasAllowance
from sandbox.formats.manifests import objects_of
from sandbox.formats.scenarios import Scenario, is_scenario, scenario_of

STANDARD_INPUT = "-"
_SUFFIXES = (".yaml", ".yml", ".json")
_NODE_COUNT, _NODE_CPU, _NODE_MEMORY = 3, "4", "16Gi"


@dataclass(frozen=True)
class _File:
    name: str
    documents: list[Document]

    def objects(self) -> list[Json]:
        with in_file(self.name):
            return objects_of(self.documents)


def read_files(arguments: Sequence[str]) -> tuple[Scenario, list[str]]:
    """The scenario that they hold, or one that applies each in turn; and notices of what was assumed."""
    allowance = AliasAllowance()
    batches = [[_read(name, allowance) for name in _expand(argument)] for argument in arguments]
    files = [file for batch in batches for file in batch]
    for file in files:
        if any(map(is_scenario, file.documents)):
            with in_file(file.name):
                if len(files) > 1:
                    raise InputError("a scenario is played by itself, without other files")
                return scenario_of(file.documents), []
    applied = [[item for file in batch for item in file.objects()] for batch in batches]
    if not any(applied):
        raise InputError("there are no objects to apply", file=", ".join(map(_shown, arguments)))
    notices = []
    if not any(item["kind"] == "Node" for objects in applied for item in objects):
        applied.insert(0, [_default_node(number) for number in range(1, _NODE_COUNT + 1)])
        notices.append(
            f"The input has no Node, so {_NODE_COUNT} were added, each with {_NODE_CPU} CPUs and "
            f"{_NODE_MEMORY} of memory."
        )
    return Scenario(tuple(Apply(objects, like_kubectl=True) for objects in applied if objects)), notices


def _expand(argument: str) -> Iterator[str]:
    folder = Path(argument)
    if argument == STANDARD_INPUT or not folder.is_dir():
        yield argument
        return
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in _SUFFIXES and path.is_file() and not hidden:
            yield str(path)


def _read(name: str, allowance: AliasAllowance) -> _File:
    with in_file(_shown(name)):
        if name == STANDARD_INPUT:
            return _File(_shown(name), read_documents(read_text(sys.stdin.buffer), allowance))
        try:
            with Path(name).open("rb") as stream:
                text = read_text(stream)
        except OSError as error:
            raise InputError(error.strerror or "cannot be read") from None
        if Path(name).stem.lower() == "kustomization":
            raise InputError("render a kustomization first: kubectl kustomize FOLDER | kubesandbox run -")
        return _File(name, read_documents(text, allowance))


def _shown(name: str) -> str:
    return "standard input" if name == STANDARD_INPUT else name


def _default_node(number: int) -> Json:
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": f"node-{number}", "labels": {"kubernetes.io/arch": "amd64"}},
        "status": {"capacity": {"cpu": _NODE_CPU, "memory": _NODE_MEMORY}},
    }
