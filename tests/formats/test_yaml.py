"""The expected values here are what kubectl 1.34 printed for the same text."""

import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.formats.documents import read_documents, read_text
from sandbox.formats.errors import InputError
from sandbox.formats.limits import MAX_BYTES
from sandbox.formats.yaml_out import to_yaml


def values(text):
    return [document.value for document in read_documents(text)]


def refusal(text):
    with pytest.raises(InputError) as caught:
        read_documents(text)
    return caught.value


MEANINGS = {
    "1e3": 1000, "12e03": 12000, "1.0": 1, "1.": 1, "-.5": -0.5, "1_0.5": 10.5, "+12": 12, "1_000": 1000,
    "0644": 420, "0o644": 420, "08": 8, "0x1F": 31, "-0b101": -5, "0b-1": -1,
    "9223372036854775807": 2**63 - 1, "9223372036854775808": float(2**63),
    "y": True, "ON": True, "Yes": True, "n": False, "off": False, "~": None, "NULL": None, "": None,
    "'yes'": "yes", "!!str 1": "1", "!!int '1'": 1, "!custom 1": "1", "! 1": "1", "!custom [1]": [1],
    "!!binary aGk=": "hi",
}  # fmt: skip
TEXTS = [
    "yEs",
    "1:30",
    "=",
    "<<",
    "2001-01-01",
    "2001-01-01T01:01:01Z",
    "_1",
    "._5",
    ".7_",
    "1e999",
    "0x",
    "1Gi",
    "١٢",
]


@pytest.mark.parametrize(("written", "meant"), [*MEANINGS.items(), *zip(TEXTS, TEXTS, strict=True)])
def test_a_word_means_what_it_means_to_kubectl(written, meant):
    (document,) = values(f"v: {written}")
    assert document["v"] == meant
    assert type(document["v"]) is type(meant)


def test_keys_become_text_and_the_last_duplicate_wins():
    assert values("on: a\n0x10: b\n1.5: c\nx: 1\nx: 2") == [{"true": "a", "16": "b", "1.5": "c", "x": 2}]


def test_a_merge_overrides_the_keys_before_it_and_its_first_source_wins():
    (document,) = values("a: &a {x: 1}\nb: &b {x: 2, q: 1}\nv: {x: 0, <<: [*a, *b], q: 5, '<<': text}")
    assert document["v"] == {"x": 1, "q": 5, "<<": "text"}


def test_an_alias_is_a_copy():
    (document,) = values("a: &a {list: [1]}\nb: *a")
    document["b"]["list"].append(2)
    assert document["a"] == {"list": [1]}


def test_empty_documents_are_passed_over():
    assert values("---\n# nothing\n--- # here\na: 1\n---\nnull\n---\n\ufeffb: 2\n...\n---") == [
        {"a": 1},
        {"b": 2},
    ]


def test_json_objects_may_follow_one_another_and_hold_what_yaml_cannot():
    assert values('{"a": 1.0}\n{"b":\t"\\ud83d\\ude00\\ud83d"}') == [{"a": 1}, {"b": "\U0001f600\ufffd"}]


def test_text_that_only_starts_like_json_is_yaml():
    assert values('{"a": [yes,], b: 1}\n---\n{"c": 2} # remark') == [{"a": [True], "b": 1}, {"c": 2}]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, newline):
    saved = "a: |\n  café\n  2\n---\nb: 1\n".replace("\n", newline).encode(encoding)
    assert values(read_text(io.BytesIO(saved))) == [{"a": "café\n2\n"}, {"b": 1}]


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("a: 1\n---\nb: 1\n  c: 2\n", 4, 4, "mapping values are not allowed"),
        ("a: é\nb:\n\tc: 1\n", 3, 1, "use spaces"),
        ("a: 1\nforgot the colon\nb: 2\n", 2, 1, "could not find expected ':'"),
        ("a: 'open\nb: 2\n", 1, 4, "quoted scalar"),
        ("a: é\nb: \x07\n", 2, 4, "control characters"),
        ("```yaml\na: 1\n```", 1, 1, "Markdown fence"),
        ("a:\xa01\nb: 2", 2, 2, "non-breaking spaces"),
        ("a: .inf", 1, 4, "infinity"),
        ("a: {{ .Values.size }}", 1, 5, "render it first"),
        ("a: &a [*a]", 1, 8, "no earlier anchor"),
        ("a: &a 1\n---\nb: *a", 3, 4, "no earlier anchor"),
        ("a: {<<: 1}", 1, 9, "needs a mapping"),
        ("~: 1", 1, 1, "a key must be"),
        ("a: 1\n--- b: 2", 2, 4, "only a comment"),
        ("%YAML 1.2\n---\na: 1", 1, None, "directives"),
        ("a: 1\n...\nb: 2\n", 3, 1, "document start"),
        ('{"a": 1}\n{"b": 2}\n{"c": ]', 3, None, "not valid JSON"),
    ],
)
def test_broken_text_is_refused_with_its_place(text, line, column, words):
    error = refusal(text)
    assert (error.line, error.column) == (line, column)
    assert words in error.message


@pytest.mark.parametrize(
    "value", ["*hunter2", "hunter2: x", "'hunter2", "!!int hunter2", "@hunter2", "{hunter2"]
)
def test_an_error_never_quotes_the_text(value):
    assert "hunter2" not in str(refusal(f"kind: Secret\nstringData:\n  password: {value}\n"))


@pytest.mark.parametrize(
    "text",
    [
        "a: " + "[" * 100_000,
        '{"a":' * 100_000,
        '{"a":' * 200 + "1" + "}" * 200,
        "- " * 200,
        "a: &a " + "[" * 60 + "]" * 60 + "\nb: " + "[" * 60 + "*a" + "]" * 60,
    ],
    ids=["flow", "open json", "json", "block", "through an alias"],
)
def test_deep_nesting_is_refused(text):
    assert "100 levels deep" in refusal(text).message


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40)),
        f"a: &a {'x' * 100_000}\nb: [{'*a,' * 1000}]",
        f"a: &a [{'1,' * 300}]\nb: [{'*a,' * 300}]\n---\n" * 3,
    ],
    ids=["nested", "long text", "over several documents"],
)
def test_aliases_may_not_blow_a_small_file_up(text):
    assert "aliases expand" in refusal(text).message


def test_a_file_past_the_size_limit_is_refused():
    with pytest.raises(InputError, match="larger than 512 MiB"):
        read_text(io.BytesIO(bytes(MAX_BYTES + 1)))


_WORDS = st.sampled_from([*MEANINGS, *TEXTS, "a\n---\nb\n", "--- a", ".inf"]) | st.text(
    st.characters(codec="utf-8", exclude_characters="\0"), max_size=12
)
_VALUES = st.recursive(
    _WORDS | st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.just(0.25),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=3),
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.dictionaries(_WORDS, _VALUES, max_size=4))
def test_written_yaml_reads_back_the_same(value):
    assert json.dumps(values(to_yaml(value))) == json.dumps([value])
