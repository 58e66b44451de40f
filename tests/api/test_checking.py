import pytest

from tests.live import session

TEXT = """\
# The first document makes the namespace of the second.
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---

apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: first
        image: app:1
        ports: [{containerPort: 80}]
      - name: second
        image: app:2
        imagePullPolicy: Always
        ports: [{containerPort: 81}]
        resources:
          limits: {memory: 2Gi}
          requests:
            cpu: 100m
            memory: 1Gi
"""

# What is right, the mistake that replaces it, and some of what is then said of that line.
MISTAKES = {
    "bad syntax": ("replicas: 2", "replicas: a: b", "not valid YAML"),
    "a tab": ("  replicas: 2", "\treplicas: 2", "tab"),
    "an unknown field": ("imagePullPolicy:", "imagePulPolicy:", "unknown field"),
    "a bad quantity": ("memory: 1Gi", "memory: 1GB", "such as 512Mi"),
    "text for a number": ("containerPort: 81", "containerPort: http", "cannot unmarshal string"),
    "a mapping for a list": ("[{containerPort: 81}]", "{containerPort: 81}", "cannot unmarshal object"),
    "a negative count": ("replicas: 2", "replicas: -2", "greater than or equal to 0"),
    "an unsupported value": ("Always", "Sometimes", "Unsupported value"),
    "a bad name": ("name: second", "name: Second", "RFC 1123"),
    "an unknown kind": ("kind: Deployment", "kind: Deploymnet", "no matches"),
    "a wrong version": ("apps/v1", "apps/v2", "no matches"),
}


def check(box, text):
    return box.call("POST", "check/", json={"text": text})["results"]


def line_of(words):
    return TEXT[: TEXT.index(words)].count("\n") + 1


def test_sound_text_has_no_faults_and_is_not_applied(box):
    revision = box.get()["revision"]
    assert check(box, TEXT) == check(box, "") == []
    assert box.get()["revision"] == revision
    assert "shop" not in box.names("Namespace")


@pytest.mark.parametrize("case", MISTAKES)
def test_a_mistake_is_found_on_its_line(box, case):
    right, wrong, words = MISTAKES[case]
    (fault,) = check(box, TEXT.replace(right, wrong))
    assert fault["line"] == line_of(right)
    assert words in fault["message"]


def test_every_bad_value_of_every_document_is_found(box):
    text = TEXT.replace("kind: Namespace", "# no kind").replace("2Gi", "lots").replace("100m", "some")
    lines = [fault["line"] for fault in check(box, text)]
    assert lines == [line_of("apiVersion: v1"), line_of("2Gi"), line_of("100m")]


def test_a_mistake_is_found_though_its_namespace_is_missing(box):
    text = TEXT.replace("{name: shop}", "{name: other}").replace("replicas: 2", "replicas: -2")
    assert [fault["line"] for fault in check(box, text)] == [line_of("replicas: 2")]


def test_an_item_of_a_list_is_found_on_its_line(box):
    text = """\
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: fine}}
- {apiVersion: v1, kind: Namespace, metadata: {name: Not_Fine}}
"""
    assert [fault["line"] for fault in check(box, text)] == [5]


def test_the_vocabulary_leads_from_a_kind_to_its_fields(server_url):
    vocabulary = session().get(f"{server_url}/api/v1/vocabulary/").json()
    version, type_name = vocabulary["kinds"]["Deployment"]
    fields = vocabulary["types"][type_name]
    assert (version, fields["metadata"]) == ("apps/v1", "v1.ObjectMeta")
    assert vocabulary["types"][fields["spec"]]["replicas"] == "int32"
