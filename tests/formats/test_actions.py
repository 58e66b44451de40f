import msgspec
import pytest

from sandbox.engine import actions
from sandbox.engine.actions import Settled, Steps, Target, Until
from sandbox.engine.records import Counters
from sandbox.formats.actions import read_action, read_run
from sandbox.formats.errors import InputError

POD = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}}
POD_TEXT = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\n"
WEB = Target(name="web")
NODE = Target(kind="Node", name="n1")


def refusal(read, value):
    with pytest.raises(InputError) as caught:
        read(value)
    return caught.value


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ({"apply": [POD]}, actions.Apply([POD])),
        ({"apply": POD_TEXT}, actions.Apply([POD], like_kubectl=True)),
        ({"delete": {"kind": "Job", "namespace": "a", "name": "b"}}, actions.Delete(Target("Job", "a", "b"))),
        ({"patch": {"name": "web", "patch": {"spec": {}}}}, actions.Patch(WEB, {"spec": {}})),
        ({"evict": {"selector": "app in (a,b)"}}, actions.Evict(Target(selector="app in (a,b)"))),
        ({"bind": {"name": "web", "node": "n1"}}, actions.Bind(WEB, "n1")),
        ({"finish": {"name": "web", "exitCode": 3}}, actions.Finish(WEB, 3)),
        ({"use": {"name": "web", "memory": "2Gi", "over": "1m30s"}}, actions.Use(WEB, 2**31, None, 90_000)),
        ({"use": {"name": "web", "cpu": 0.5, "container": "c"}}, actions.Use(WEB, None, 500, 0, "c")),
        ({"use": {"name": "web", "memory": 0}}, actions.Use(WEB, 0)),
        ({"drain": {"name": "n1"}}, actions.Drain(NODE)),
        ({"drain": {"name": "n1", "deleteEmptydirData": True}}, actions.Drain(NODE, False, True)),
        ({"fail": {"name": "n1"}}, actions.Fail(NODE)),
        ({"recover": {"name": "n1"}}, actions.Recover(NODE)),
    ],
)
def test_each_action_is_read(written, meant):
    assert read_action(written) == meant


@pytest.mark.parametrize(
    ("written", "field", "words"),
    [
        ([], None, "exactly one of these keys"),
        ({"delete": {"name": "a"}, "evict": {"name": "a"}}, None, "exactly one of these keys"),
        ({"remove": {}}, "remove", "the choices are apply, import, delete"),
        ({"import": 3}, "import", "expected a list of objects"),
        ({"delete": "web"}, "delete", "expected a mapping, got text"),
        ({"delete": {"kind": "Pod"}}, "delete", "give `name` or `selector`"),
        ({"delete": {"name": "a", "selector": "a=b"}}, "delete", "not both"),
        ({"delete": {"nmae": "a"}}, "delete.nmae", "kind, namespace, name, selector"),
        ({"delete": {"name": 7}}, "delete.name", "expected text, got a whole number"),
        ({"delete": {"selector": "app in ("}}, "delete.selector", ""),
        ({"bind": {"name": "a"}}, "bind.node", "required"),
        ({"finish": {"name": "a", "exitCode": 256}}, "finish.exitCode", "255"),
        ({"use": {"name": "a"}}, "use", "give `memory`"),
        ({"use": {"name": "a", "memory": "2GB"}}, "use.memory", "quantities must match"),
        ({"use": {"name": "a", "memory": "-1Gi"}}, "use.memory", "between 0 and 1Pi"),
        ({"use": {"name": "a", "cpu": "1", "over": "ten"}}, "use.over", "not a duration"),
        ({"apply": POD}, "apply", "expected a list"),
        ({"apply": [POD, {"kind": "Pod"}]}, "apply[1]", "no apiVersion"),
        ({"apply": "# nothing"}, None, "no objects"),
        ({"apply": [POD | {"spec": float("nan")}]}, None, "NaN"),
    ],
)
def test_a_malformed_action_is_refused_by_its_field(written, field, words):
    error = refusal(read_action, written)
    assert error.field == field
    assert words in error.message


def test_lists_are_opened_and_a_typed_list_names_its_items():
    text = """
apiVersion: v1
kind: PodList
items:
- metadata: {name: web}
---
{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Pod, metadata: {name: web}}]}
---
{apiVersion: v1, kind: List, items: null}
"""
    assert read_action({"apply": text}).objects == [POD, POD]


@pytest.mark.parametrize(
    ("rest", "line", "words"),
    [
        ("# the second\nmetadata: {name: b}\n", 6, "no apiVersion and no kind"),
        ("apiVersion: v1\nkind: List\nitems:\n- metadata: {name: b}\n", 8, "items[0]: this object has no"),
        ("just words\n", 5, "expected a Kubernetes object"),
    ],
)
def test_a_document_that_is_no_object_is_refused_by_its_line(rest, line, words):
    error = refusal(read_action, {"apply": f"{POD_TEXT}---\n{rest}"})
    assert error.line == line
    assert words in str(error)


def test_a_secret_inside_a_list_loses_its_values():
    secrets = {"apiVersion": "v1", "kind": "SecretList", "items": [{"stringData": {"password": "hunter2"}}]}
    assert read_action({"apply": [secrets]}).objects[0]["data"] == {"password": ""}


def test_whatever_is_accepted_can_be_stored():
    action = read_action({"apply": [POD | {"spec": {"huge": 10**30, "half": "\ud83d"}}]})
    stored = msgspec.msgpack.decode(msgspec.msgpack.encode(action))
    assert stored["objects"][0]["spec"] == {"huge": 1e30, "half": "\ufffd"}


@pytest.mark.parametrize(
    ("written", "goal"),
    [({"seconds": 1.5}, Until(2500)), ({"steps": 3}, Steps(3)), ({"until": "settled"}, Settled())],
)
def test_a_run_counts_from_when_it_starts(written, goal):
    assert read_run(written).goal(Counters(random=0, now=1000)) == goal


@pytest.mark.parametrize(
    ("written", "field"),
    [
        ({}, None),
        ({"seconds": 1, "steps": 1}, None),
        ({"seconds": -1}, "seconds"),
        ({"seconds": 10**9}, "seconds"),
        ({"steps": 0}, "steps"),
        ({"until": "done"}, "until"),
        ({"minutes": 1}, "minutes"),
    ],
)
def test_a_malformed_run_is_refused_by_its_field(written, field):
    assert refusal(read_run, written).field == field
