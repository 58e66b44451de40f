"""Make the descriptors by which protobuf request bodies are read, from those that kubectl has inside it.

kubectl get --raw /openapi/v2 | python scripts/generate_descriptors.py KUBECTL api/kube/descriptors.pb.gz

Protobuf does not say how a field looks in JSON, so each field's `json_name` becomes a tag like Go's:
`name`, `name,omitempty` or `name,inline`.
"""

import gzip
import json
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import DecodeError

GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x02\xff"
NOT_A_POINTER = b"\xc8\xde\x1f\x00"  # the option (gogoproto.nullable) = false

kubectl, output = map(Path, sys.argv[1:])
definitions = json.load(sys.stdin)["definitions"]


def embedded_files() -> Iterator[FileDescriptorProto]:
    program = memoryview(kubectl.read_bytes())
    for header in re.finditer(GZIP_HEADER, program):
        try:
            yield FileDescriptorProto.FromString(zlib.decompressobj(31).decompress(program[header.start() :]))
        except zlib.error, DecodeError:
            continue


def definition_of(file: FileDescriptorProto, message: str) -> dict:
    return definitions.get(f"{file.package.replace('k8s.io', 'io.k8s', 1)}.{message}", {})


def tag(field: FieldDescriptorProto, definition: dict) -> str:
    names = {name.lower(): name for name in definition.get("properties", ())}
    if names and field.type == field.TYPE_MESSAGE and field.name.lower() not in names:
        return f"{field.name},inline"
    name = names.get(field.name.lower(), field.name)
    optional = name not in definition.get("required", ())
    return f"{name},omitempty" if optional and NOT_A_POINTER in field.options.SerializeToString() else name


files = {file.name: file for file in embedded_files() if file.name.startswith("k8s.io/")}
ordered: dict[str, FileDescriptorProto] = {}


def add(file: FileDescriptorProto) -> None:
    """After what it depends on."""
    if file.name in ordered:
        return
    file.dependency[:] = [name for name in file.dependency if name in files]
    for name in file.dependency:
        add(files[name])
    file.ClearField("options")
    for message in file.message_type:
        message.ClearField("options")
        for field in message.field:
            field.json_name = tag(field, definition_of(file, message.name))
            field.ClearField("options")
    ordered[file.name] = file


for name in sorted(files):
    if any(definition_of(files[name], message.name) for message in files[name].message_type):
        add(files[name])
output.write_bytes(gzip.compress(FileDescriptorSet(file=ordered.values()).SerializeToString(), mtime=0))
