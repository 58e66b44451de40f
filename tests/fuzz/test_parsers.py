"""Each parser gives a value that can be used, or its own kind of error."""

import json
import tarfile
import zipfile
from contextlib import suppress
from datetime import UTC
from io import BytesIO
from itertools import pairwise

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from api.kube import protobuf
from sandbox.engine.errors import ApiError
from sandbox.engine.objects import curves
from sandbox.engine.objects.durations import LONGEST, exact_duration, parse_duration
from sandbox.engine.objects.quantity import Quantity
from sandbox.engine.objects.schedules import Schedule
from sandbox.engine.objects.selectors import Selector
from sandbox.formats.documents import read_documents
from sandbox.formats.errors import InputError
from sandbox.formats.files import read_file
from sandbox.formats.limits import AliasAllowance, plain_copy
from sandbox.formats.nodes import read_nodes
from sandbox.formats.scenarios import read_scenario
from sandbox.formats.yaml_out import to_yaml
from sandbox.lessons import lessons
from tests.fuzz.inputs import damaged, fuzzing, spliced
from tests.manifests import pod

SUFFIXES = ("Ki", "Mi", "Ei", "m", "n", "k", "K", "E", "e", "e-", "e99", "i")
UNITS = ("ns", "µs", "ms", "s", "m", "h", "d")
YAML = spliced(
    *("a", "b: ", "- ", "? ", ": ", "\n", "\n  ", "[", "]", "{", "}", ", ", "'", '"', "\\", "#", "|", ">-"),
    *(
        "&a ",
        "*a",
        "&b ",
        "*b ",
        "<<",
        "<<: ",
        "!!int ",
        "!!binary ",
        "!!float ",
        "!!null ",
        "!x ",
        "! ",
        "!%ff ",
    ),
    *("---", "\n---\n", "...", "%YAML", "~", "on", ".inf", "0x", "0b", "0o", "1e", "\t", "\ufeff", "\x85"),
    *('"\\ud800"', '"\\U00110000"', '"\\0"', '{"a": 1}', "NaN", "1e999"),
    most=16,
)


@fuzzing
@given(spliced(*SUFFIXES, most=5))
def test_a_quantity_reads_back_as_it_is_printed(text):
    try:
        quantity = Quantity.parse(text)
    except ValueError:
        return
    assert Quantity.parse(str(quantity)).milli == quantity.milli


@fuzzing
@given(spliced(*UNITS, most=6))
def test_a_duration_is_bounded_and_reads_back(text):
    try:
        duration = parse_duration(text)
    except ValueError:
        return
    assert 0 <= duration <= LONGEST
    assert parse_duration(exact_duration(duration)) == duration


@fuzzing
@given(
    spliced("0s=", "1s=", "5m=", "99999h=", "1Gi", "5", ",", "=", *UNITS, *SUFFIXES),
    st.sampled_from(["cpu", "memory"]),
)
def test_a_curve_goes_forward_in_time_and_reads_back(text, resource):
    try:
        curve = curves.parse_curve(resource, text)
    except ValueError:
        return
    assert all(before[0] < after[0] for before, after in pairwise(curve))
    assert 0 <= curves.value_at(curve, 1000) <= curves.highest(curve) <= curves.LARGEST
    assert curves.parse_curve(resource, curves.spell_curve(resource, curve))[-1][1] == curve[-1][1]


@fuzzing
@given(spliced("a", "a/b", "=", "==", "!=", "!", "<", ">", " in ", " notin ", "(", ")", ","))
def test_a_selector_twice_over_selects_what_it_does_once(text):
    try:
        selector = Selector.parse(text)
    except ValueError:
        return
    twice = Selector.parse(f"{text},{text}") if selector.requirements else selector
    for labels in ({}, {"a": "1"}, {"a": "a", "a/b": "9" * 63}):
        assert selector.matches(labels) == twice.matches(labels)


@fuzzing
@given(damaged("*/5 1-3 31 feb,mar ?", spliced("*", "/", ",", "sun", "@every ", "30", *UNITS, most=2)))
def test_a_schedule_only_goes_forward(text):
    try:
        schedule = Schedule.parse(text)
    except ValueError:
        return
    assert next(schedule.after(5000, UTC), 5001) > 5000


@fuzzing
@given(damaged("3x4cpu,16Gi,2gpu,9pods,2zones", spliced("x", ",", "m5.large", "cpu", "Gi", most=2)))
def test_a_node_spec_gives_nodes_or_an_input_error(text):
    with suppress(InputError):
        assert read_nodes([text])[0]["kind"] == "Node"


@fuzzing
@given(YAML | damaged("a: &a {b: [1, {c: d}]}\ne:\n  <<: *a\n  f: |\n    g\n", YAML))
def test_yaml_gives_plain_data_that_reads_back_as_it_is_written(text):
    try:
        values = [document.value for document in read_documents(text)]
    except InputError as error:
        assert error.line
        return
    assert json.loads(msgspec.json.encode(values)) == values
    assert read_documents(to_yaml({"values": values}))[0].value == {"values": values}


@fuzzing
@given(st.sampled_from(list(lessons())).flatmap(lambda slug: damaged(lessons()[slug].text, YAML)))
def test_a_damaged_lesson_gives_a_scenario_or_an_input_error(text):
    with suppress(InputError):
        assert read_scenario(text)["kind"] == "Scenario"


def archives():
    content, zipped, tarred = json.dumps(pod()).encode(), BytesIO(), BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for method in (zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD):
            archive.writestr(zipfile.ZipInfo(f"é{method}.json"), content, method)
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        (member := tarfile.TarInfo("é.json")).size = len(content)
        archive.addfile(member, BytesIO(content))
    return {"a.zip": zipped.getvalue(), "a.tar": tarred.getvalue().rstrip(b"\0") + bytes(512)}


@fuzzing
@given(
    st.sampled_from(list(archives().items())),
    st.lists(st.tuples(st.integers(0), st.integers(0, 255)), max_size=3),
)
def test_a_damaged_archive_gives_files_or_an_input_error(named, changes):
    name, content = named[0], bytearray(named[1])
    for position, byte in changes:
        content[position % len(content)] = byte
    with suppress(InputError):
        assert all(each.name.startswith(name) for each in read_file(name, bytes(content), AliasAllowance()))


def field(number, payload):
    def varint(value):
        return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)

    if isinstance(payload, int):
        return varint(number << 3) + varint(payload)
    return varint(number << 3 | 2) + varint(len(payload)) + payload


PAYLOADS = st.recursive(
    st.sampled_from([b"", b"web", b"\xff", b"{}", 0, 1, 2**31, 2**40, 2**63 - 1, 2**64 - 1]),
    lambda inner: st.lists(st.builds(field, st.integers(1, 9), inner), max_size=3).map(b"".join),
)
TYPES = [(b"v1", b"Pod"), (b"v1", b"Secret"), (b"v1", b"DeleteOptions"), (b"apps/v1", b"ControllerRevision")]
TYPES += [(b"apps/v1", b"Deployment"), (b"autoscaling/v2", b"HorizontalPodAutoscaler"), (b"\xff", b"")]


@fuzzing
@given(st.sampled_from(TYPES), PAYLOADS, st.data())
def test_protobuf_gives_plain_data_or_a_bad_request(type_meta, message, data):
    body = b"k8s\0" + field(1, field(1, type_meta[0]) + field(2, type_meta[1])) + field(2, message)
    try:
        item = plain_copy(protobuf.decode(data.draw(damaged(body, st.binary(max_size=2)) | st.just(body))))
    except ApiError as error:
        assert error.denial.code == 400
    except InputError:
        pass
    else:
        assert json.loads(msgspec.json.encode(item)) == item
