"""kubectl's ways of laying out text."""

import json
from collections.abc import Iterable
from itertools import groupby

from sandbox.engine.objects.kinds import Kind
from sandbox.engine.records import Json
from sandbox.formats.yaml_out import to_yaml


def aligned(lines: Iterable[str], padding: int = 2, narrowest: int = 0) -> list[str]:
    """Tabs become columns. As in Go's tabwriter, a column lasts only as long as adjacent lines have it."""
    rows = [line.split("\t") for line in lines]
    for column in range(max(map(len, rows), default=0) - 1):
        for has_column, adjacent in groupby(rows, key=lambda row: len(row) - 1 > column):
            if has_column:
                block = list(adjacent)
                width = max(narrowest, *(len(row[column]) + padding for row in block))
                for row in block:
                    row[column] = row[column].ljust(width)
    return ["".join(row) for row in rows]


def tabulated(rows: Iterable[Iterable[object]]) -> list[str]:
    return aligned(("\t".join(map(cell_text, row)) for row in rows), padding=3, narrowest=6)


def cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    first, more, _ = str(cell).partition("\n")
    return f"{first}..." if more else first


def reference(kind: Kind, name: str) -> str:
    """`deployment.apps/web`"""
    return f"{kind.qualified.lower()}/{name}"


def document(item: Json, form: str) -> str:
    """As `-o json` or `-o yaml`, with sorted keys."""
    text = json.dumps(item, indent=4, sort_keys=True, ensure_ascii=False)
    return text if form == "json" else to_yaml(json.loads(text)).removesuffix("\n")
