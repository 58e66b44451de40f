import json
from datetime import UTC, datetime

import pytest

from api.kube.tables import table
from tests.kube.tables.record import RECORDING

RECORDED = [json.loads(line) for line in RECORDING.read_text().splitlines()]
COLUMNS = {line["kind"]: line["columns"] for line in RECORDED if "columns" in line}


@pytest.mark.parametrize("kind", COLUMNS)
def test_a_kind_has_the_real_api_servers_columns(kind):
    columns, _ = table(kind, [], datetime.now(UTC))
    assert columns == COLUMNS[kind]


@pytest.mark.parametrize("kind", COLUMNS)
def test_objects_have_the_real_api_servers_cells(kind):
    rows = [line for line in RECORDED if line["kind"] == kind and "cells" in line]
    _, cells = table(kind, [row["object"] for row in rows], datetime.fromtimestamp(rows[0]["now"], UTC))
    assert cells == [row["cells"] for row in rows]


def test_a_custom_resource_has_a_name_and_an_age():
    widget = {"metadata": {"name": "w", "creationTimestamp": "2026-01-01T00:00:00Z"}}
    columns, cells = table("Widget.example.com", [widget], datetime(2026, 1, 1, 0, 5, 3, tzinfo=UTC))
    assert ([column["name"] for column in columns], cells) == (["Name", "Age"], [["w", "5m3s"]])
