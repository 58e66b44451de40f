"""A file's text as a series of YAML or JSON documents, split where kubectl splits it."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO, Any

from sandbox.formats.errors import InputError
from sandbox.formats.limits import MAX_BYTES, TOO_LARGE, AliasAllowance, check_density, plain_copy
from sandbox.formats.yaml_in import load_yaml, locate

_SEPARATOR = re.compile(r"^\ufeff?---(.*)\n?", re.MULTILINE)
_FLATTENED = re.compile(
    r"\n(?:metadata|spec): *\n+(?=(?:name|namespace|labels|annotations|containers|replicas|selector):)"
)
_PIECE = 2**20
_SPACE = re.compile(r"\s*")
# As text, NaN and Infinity read the same as in the YAML that kubectl falls back to.
_JSON = json.JSONDecoder(parse_constant=str)


@dataclass(frozen=True, slots=True)
class Document:
    value: Any
    text: str
    lines_before: int

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Give errors about this document's fields their line and column."""
        try:
            yield
        except InputError as error:
            line, error.column = locate(self.text, error.path)
            error.line = self.lines_before + line
            raise


def read_bytes(stream: IO[bytes], most: int = MAX_BYTES) -> bytes:
    # In pieces, since a read sets aside all the room that it may need.
    data = b"".join(islice(iter(partial(stream.read, _PIECE), b""), most // _PIECE + 1))
    if len(data) > most:
        raise InputError(TOO_LARGE)
    return data


def read_text(stream: IO[bytes]) -> str:
    return as_text(read_bytes(stream))


def as_text(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), errors="replace")


def read_documents(text: str, allowance: AliasAllowance | None = None) -> list[Document]:
    """All that are not empty."""
    if len(text) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    text = io.StringIO(text, newline=None).read()
    check_density(text)
    allowance = allowance or AliasAllowance()
    documents: list[Document] = []
    for part, lines_before in _split(text):
        try:
            _check_indentation(part)
            documents += _as_json(part, lines_before) or [
                Document(load_yaml(part, allowance), part, lines_before)
            ]
        except InputError as error:
            error.line = lines_before + (error.line or 1)
            raise
    return [document for document in documents if document.value is not None]


def _check_indentation(text: str) -> None:
    """Such text is often valid YAML, which would be refused for unknown fields and not for the cause."""
    if flat := _FLATTENED.search(text):
        raise InputError(
            "this has lost its indentation, as can happen when it is copied from a web page; "
            "copy it again from the page's raw view or with its copy button",
            line=text.count("\n", 0, flat.end()) + 1,
        )


def _split(text: str) -> Iterator[tuple[str, int]]:
    pieces = _SEPARATOR.split(text)
    lines_before = 0
    for part, after_dashes in zip(pieces[::2], ["", *pieces[1::2]], strict=True):
        if after_dashes.strip()[:1] not in ("", "#"):
            raise InputError("only a comment may follow `---` on its line", line=lines_before, column=4)
        if part.startswith(("%YAML", "%TAG")):
            raise InputError("kubectl refuses YAML directives; remove this line", line=lines_before + 1)
        if part.strip():
            yield part.removeprefix("\ufeff"), lines_before
        lines_before += part.count("\n") + 1


def _as_json(text: str, lines_before: int) -> list[Document]:
    """JSON objects, one after another; nothing if the text has to be read as YAML."""
    documents: list[Document] = []
    end = line = 0
    while (start := _after_space(text, end)) < len(text):
        line += text.count("\n", end, start)
        if not documents and text[start] != "{":
            break
        try:
            value, end = _JSON.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            if len(documents) < 2:
                return []
            problem = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deep"
            raise InputError(f"not valid JSON: {problem}", line=getattr(error, "lineno", line + 1)) from None
        documents.append(Document(plain_copy(value), text[start:end], lines_before + line))
        line += text.count("\n", start, end)
    return documents


def _after_space(text: str, start: int) -> int:
    match = _SPACE.match(text, start)
    return match.end() if match else start
