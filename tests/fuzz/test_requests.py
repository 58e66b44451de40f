"""Odd requests to a real server get an answer, which never says that kubesandbox itself failed."""

import json
from urllib.parse import urlencode

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.controllers.workloads import autoscaler, cron_job, job, stateful_set, utilization
from tests.engine.test_odd_input import places
from tests.fuzz.inputs import damaged, data, fuzzing, spliced
from tests.live import PATIENCE, Client
from tests.manifests import deployment, node, pod, quota

OBJECTS = {
    "api/v1/nodes/node1": node(),
    "api/v1/namespaces/default/pods/solo": pod(),
    "api/v1/namespaces/default/resourcequotas/cap": quota(pods="20"),
    "apis/apps/v1/namespaces/default/deployments/web": deployment(),
    "apis/apps/v1/namespaces/default/statefulsets/db": stateful_set(),
    "apis/batch/v1/namespaces/default/jobs/work": job(),
    "apis/batch/v1/namespaces/default/cronjobs/report": cron_job("@hourly"),
    "apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers/web": autoscaler(utilization(50)),
}
DIRECTIVES = ("$patch", "$retainKeys", "$setElementOrder/containers", "$deleteFromPrimitiveList/finalizers")
FIELDS = ("name", "containers", "finalizers", "conditions", "type", "replicas", "uid", "resourceVersion")
FIELDS += ("spec", "status", "metadata", "annotations", "ownerReferences", "phase", "creationTimestamp")
VALUES = data([*DIRECTIVES, *FIELDS], ["app", "delete", "replace", "Ready", "0001-01-01T00:00:00Z", "a\0"])
POINTERS = st.lists(st.sampled_from([*FIELDS, "template", "0", "-", "9" * 30, "~"]), max_size=4).map(
    lambda steps: "".join(f"/{step}" for step in steps)
)
OPERATIONS = st.fixed_dictionaries(
    {"op": st.sampled_from(["add", "remove", "replace", "move", "copy", "test", 1]), "path": POINTERS},
    optional={"value": VALUES, "from": POINTERS | VALUES},
)
WORDS = spliced(
    "app", "=", ",", "!", "spec.nodeName", "true", "All", "/", "%", "{", "}", "[", "]", "*", most=4
)
PARAMETERS = (
    "labelSelector",
    "fieldSelector",
    "limit",
    "continue",
    "resourceVersion",
    "resourceVersionMatch",
)
PARAMETERS += ("includeObject", "dryRun", "gracePeriodSeconds", "fieldManager", "fieldValidation")
LINES = (
    "get pods -l app=web -o jsonpath={.items[0].metadata.name} --sort-by=.metadata.name",
    "describe deploy/web -n default",
    "scale deploy web --replicas=4",
    "set resources deploy web --limits=cpu=1,memory=1Gi",
    "create deployment x --image=y --replicas=2",
    "create quota q --hard=pods=30",
    "autoscale sts db --min=1 --max=2 --cpu-percent=5",
    "rollout undo deploy/web --to-revision=1",
    "taint node node1 a=b:NoSchedule --overwrite",
    "label pod solo a=b --overwrite",
    """patch pod solo -p '{"metadata": {"labels": {"a": "1"}}}'""",
    "delete pod -l app=web --grace-period=1",
    "top pods --sort-by=cpu",
)


@pytest.fixture(scope="module")
def box(server_url):
    box = Client.create(server_url)
    box.act(apply=list(OBJECTS.values()))
    box.run(seconds=10)
    box.play(False)
    return box


def answered(box, method, path, body=None, media_type="application/json"):
    headers = {"Content-Type": media_type}
    answer = box.request(method, path, headers, data=json.dumps(body), timeout=PATIENCE)
    # Like the API server, the Kubernetes API has a few 500s of its own, such as for an unknown $patch.
    assert "kubesandbox failed" not in answer.text
    assert answer.status_code < 500 or answer.json()["kind"] == "Status"


@st.composite
def spoiled(draw, item):
    item = json.loads(json.dumps(item | {"status": {"conditions": [{"type": "Ready"}]}}))
    holder, key = draw(st.sampled_from(list(places(item))))
    holder[draw(st.sampled_from([key, *DIRECTIVES, *FIELDS])) if isinstance(holder, dict) else key] = draw(
        VALUES
    )
    return item


@fuzzing
@given(st.sampled_from(list(OBJECTS)), st.sampled_from(["", "", "/status", "/scale", "/resize"]), st.data())
def test_patches_and_updates(box, path, subresource, data):
    media_type = data.draw(
        st.sampled_from(
            ["json-patch+json", "merge-patch+json", "strategic-merge-patch+json", "apply-patch+yaml", "json"]
        )
    )
    body = data.draw(st.lists(OPERATIONS, max_size=2) if "json-" in media_type else spoiled(OBJECTS[path]))
    url = f"{box.server_url}/k8s/{box.id}/{path}{subresource}?fieldManager=test&dryRun=All"
    answered(box, "PUT" if media_type == "json" else "PATCH", url, body, f"application/{media_type}")


@fuzzing
@given(
    st.sampled_from(["GET", "GET", "POST", "DELETE"]),
    st.sampled_from(["pods", "events", "pods/solo", "pods/solo/eviction", "pods/solo/binding", "bindings"]),
    st.dictionaries(st.sampled_from(PARAMETERS), WORDS, max_size=2),
    spoiled(
        {
            "metadata": {"name": "solo"},
            "target": {"name": "n"},
            "deleteOptions": {"preconditions": {"uid": "u"}},
        }
    ),
)
def test_queries_and_options(box, method, path, query, body):
    query = urlencode({"dryRun": "All"} | query, errors="replace")
    answered(box, method, f"{box.server_url}/k8s/{box.id}/api/v1/namespaces/default/{path}?{query}", body)


@fuzzing
@given(st.sampled_from(LINES).flatmap(lambda line: damaged(line, WORDS)))
def test_console_lines(box, line):
    answered(box, "POST", "console/", {"line": f"kubectl {line}"[:2000]})
