import json
import re
import sqlite3
from contextlib import closing

import pytest
from django.urls import URLResolver, get_resolver
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.live import PATIENCE, Client, Server, session
from tests.manifests import node, pod

SANDBOX = "api/v1/sandboxes/<slug:id>/"
METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")
OPEN_TO_ALL = {
    *("", "s/<slug:sandbox_id>/", "embed/<slug:sandbox_id>/", "healthz", "readyz"),
    *(f"api/v1/{path}/" for path in ("sandboxes", "schema", "docs", "vocabulary", "yaml")),
    *(f"api/v1/{path}/" for path in ("lessons", "lessons/<slug:slug>", "lessons/<slug:slug>/text")),
    *(f"api/v1/{path}/" for path in ("scenarios", "scenarios/schema")),
}
OPEN_TO_VIEWERS = {
    *(("POST", f"{path}/") for path in ("fork", "students", "advice", "ask", "preview", "compare")),
    *(("POST", f"{path}/") for path in ("spell", "check", "expect", "console", "console/completions")),
    ("DELETE", "inquiries/1/"),
}


def routes(patterns=None, prefix=""):
    for each in patterns or get_resolver().url_patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each.callback


@pytest.fixture(scope="module")
def views():
    """By their path below a sandbox."""
    return {
        re.sub("<.*?>", "1", route.removeprefix(SANDBOX)): view.cls
        for route, view in routes()
        if route.startswith(SANDBOX)
    }


def kube(box, method, path, **options):
    return box.request(method, f"{box.server_url}/k8s/{box.id}/{path}", **options)


def outsiders(box):
    """With no token, another sandbox's, a revoked one, and the part of one that is listed."""
    revoked = mint(box, canEdit=True).token
    revoke(box, revoked)
    anonymous = box.using("")
    anonymous.http.auth = lambda request: request.headers.pop("Authorization") and request
    return anonymous, *map(box.using, (Client.create(box.server_url).token, revoked, box.token[:8]))


def mint(box, **options):
    return box.using(box.call("POST", "tokens/", json=options)["token"])


def revoke(box, token):
    return box.request("DELETE", f"tokens/{token[:8]}/").status_code


def test_the_routes_that_need_no_token_are_just_these():
    assert {route for route, _ in routes() if not route.startswith(SANDBOX)} == OPEN_TO_ALL


def test_no_call_works_without_one_of_the_sandboxs_own_tokens(box, views):
    assert {"", "actions/", "tokens/1/"} <= views.keys()
    for outsider in outsiders(box):
        for path, view in views.items():
            for method in (each for each in METHODS if hasattr(view, each.lower())):
                assert outsider.request(method, path).status_code == 401, (method, path)


def test_a_view_token_may_read_and_make_just_these_other_calls(box, views):
    viewer, before = box.using(box.view_token), box.get()
    methods = set(METHODS) - {"HEAD", "OPTIONS"}
    calls = {(each, path) for path, view in views.items() for each in methods if hasattr(view, each.lower())}
    statuses = {call: viewer.request(*call, json={}).status_code for call in calls}
    reads = {call for call in calls if call[0] == "GET"} - {("GET", "tokens/")}
    assert {call for call in calls if statuses[call] != 403} == reads | OPEN_TO_VIEWERS
    assert max(statuses.values()) < 500 and 401 not in statuses.values()
    assert viewer.get() == before | {"canEdit": False}


def test_a_viewers_console_changes_nothing(box):
    box.act(apply=[node(), pod()])
    viewer, before = box.using(box.view_token), box.get()["revision"]
    for line in ("delete pod solo", "cordon node1", "label pod solo a=b", "create namespace x"):
        assert viewer.call("POST", "console/", json={"line": f"kubectl {line}"})["failed"], line
    assert "solo" in viewer.call("POST", "console/", json={"line": "kubectl get pods"})["output"]
    assert box.get()["revision"] == before


def kubernetes_calls(box):
    """Every verb of every resource and subresource that discovery lists."""
    groups = kube(box, "GET", "apis").json()["groups"]
    for version in ["api/v1", *(f"apis/{each['preferredVersion']['groupVersion']}" for each in groups)]:
        for resource in kube(box, "GET", version).json()["resources"]:
            plural, _, subresource = resource["name"].partition("/")
            many = f"{version}/{'namespaces/default/' * resource['namespaced']}{plural}"
            one = f"{many}/x/{subresource}"
            calls = {
                "list": ("GET", many),
                "get": ("GET", one),
                "create": ("POST", one if subresource else many),
                "update": ("PUT", one),
                "patch": ("PATCH", one),
                "delete": ("DELETE", one),
                "deletecollection": ("DELETE", many),
            }
            yield from (calls[verb] for verb in resource["verbs"] if verb in calls)


def test_the_kubernetes_api_lets_no_outsider_in_and_no_viewer_write(box):
    viewer = box.using(box.view_token)
    calls, strangers, before = list(kubernetes_calls(viewer)), outsiders(box), box.get()
    assert len(calls) > 300
    others = [("GET", path) for path in ("", "version", "api", "apis", "openapi/v2", "api/v1/pods?watch=1")]
    for method, path in others + calls:
        for outsider in strangers if (method, path) in others or "/pods" in path else strangers[:2]:
            assert kube(outsider, method, path).status_code == 401, (method, path)
    for method, path in calls:
        status = kube(viewer, method, path, json={}).status_code
        if "/selfsubject" in path:
            assert status == 201, path
        elif re.search("/(attach|exec|log|portforward|proxy|ephemeralcontainers)$", path):
            assert status == 400, path
        else:
            assert status in ((200, 404) if method == "GET" else (403,)), (method, path)
    assert box.get() == before


def test_the_token_that_kubectl_sends_over_plain_http_is_checked_too(box):
    def status_with(token):
        headers = {"Impersonate-User": "kubesandbox", "Impersonate-Extra-Token": token}
        return session().get(f"{box.server_url}/k8s/{box.id}/version", headers=headers).status_code

    assert [status_with(each.token) for each in (box, *outsiders(box))] == [200, 401, 401, 401, 401]


def test_the_stream_sends_an_outsider_nothing(box):
    for outsider in outsiders(box):
        with outsider.stream() as stream, pytest.raises(ConnectionClosed) as closed:
            stream.until()
        assert closed.value.rcvd.code == 4403
    with box.using(box.view_token).stream() as stream:
        assert stream.until()["revision"] == 1


def test_a_stream_ends_when_its_token_is_revoked_or_its_sandbox_deleted(box):
    for client, path in ((box.using(box.view_token), f"tokens/{box.view_token[:8]}/"), (box, "")):
        with client.stream() as stream, pytest.raises(ConnectionClosed) as closed:
            stream.until()
            box.request("DELETE", path)
            stream.until(lambda _: False)
        assert closed.value.rcvd.code == 4403


def test_pages_of_other_sites_reach_neither_the_stream_nor_the_kubernetes_api(box):
    with pytest.raises(InvalidStatus, match="403"), box.stream(origin="https://example.com"):
        pass
    assert kube(box, "GET", "version", headers={"Origin": "https://example.com"}).json()["code"] == 403
    assert kube(box, "GET", "version", headers={"Host": "example.com"}).json()["code"] == 400


def test_tokens_are_listed_by_their_first_characters(box):
    named = mint(box, label="Monday's class")
    assert named.get()["canEdit"] is False
    listed = box.get("tokens/")["results"]
    assert [(each["prefix"], each["canEdit"], each["label"], bool(each["used"])) for each in listed] == [
        (box.token[:8], True, "", True),
        (box.view_token[:8], False, "", False),
        (named.token[:8], False, "Monday's class", True),
    ]


def test_a_token_is_revoked_only_by_another_edit_token_of_its_sandbox(box, server_url):
    assert revoke(box, box.token) == 409
    assert revoke(Client.create(server_url), box.token) == 404
    successor = mint(box, canEdit=True)
    assert revoke(successor, box.token) == 204
    assert (box.request("GET", "").status_code, successor.get()["canEdit"]) == (401, True)


def test_a_watch_ends_when_its_own_token_is_revoked_or_its_sandbox_deleted(box):
    def watch(client):
        lines = kube(client, "GET", "api/v1/nodes?watch=1", stream=True, timeout=PATIENCE).iter_lines()
        assert json.loads(next(lines))["type"] == "ADDED"
        return (json.loads(line)["object"] for line in lines)

    box.act(apply=[node()])
    box.play(False)
    viewers, own = watch(box.using(box.view_token)), watch(box)
    revoke(box, box.view_token)
    assert [each["code"] for each in viewers] == [401]
    box.act(apply=[node("later")])
    assert next(own)["metadata"]["name"] == "later"
    assert box.request("DELETE", "").status_code == 204
    assert [each["code"] for each in own] == [401]


def test_no_token_reaches_the_log_or_the_data_folder(tmp_path, capfd):
    with Server(tmp_path) as server:
        box = Client.create(server.url)
        box.get("kubeconfig/")
        box.request("GET", f"nothing/?token={box.token}")
        box.request("GET", "", headers={"Host": "example.com"})
        kube(box, "GET", "api/v1/pods", headers={"Impersonate-Extra-Token": box.token})
        with box.stream() as stream:
            stream.until()
        with closing(sqlite3.connect(tmp_path / "sandboxes.sqlite3")) as database:
            database.execute("DROP TABLE sandbox_step")  # so that there are failures to log
        other = {"right": {"id": box.id, "token": box.view_token}}
        box.request("POST", "compare/", json=other)
        assert box.request("GET", "history/").status_code >= 500
        assert kube(box, "POST", "api/v1/nodes", json=node()).status_code >= 500
        stored = b"".join(file.read_bytes() for file in tmp_path.iterdir() if file.is_file())
    logged = capfd.readouterr().err
    assert "sandbox_step" in logged
    for token in (box.token, box.view_token):
        assert token not in logged and token.encode() not in stored


def test_a_run_is_reached_only_through_its_own_sandbox(box, server_url):
    path = f"runs/{box.run()['id']}/"
    assert Client.create(server_url).request("GET", path).status_code == 404


def test_an_unknown_host_name_is_refused_with_the_cure(box):
    answer = box.request("GET", "", headers={"Host": "example.com"})
    assert answer.status_code == 400 and "KUBESANDBOX_HOSTS" in answer.json()["detail"]


@pytest.mark.parametrize("origin", ["https://example.com", "http://127.0.0.1:1", "null"])
def test_pages_of_other_sites_are_refused(server_url, origin):
    def create_from(origin):
        return session().post(f"{server_url}/api/v1/sandboxes/", json={}, headers={"Origin": origin})

    assert (create_from(origin).status_code, create_from(server_url).status_code) == (403, 201)


@pytest.mark.parametrize("announced", [True, False], ids=["with its length", "in chunks"])
def test_a_body_past_the_limit_is_refused(box, announced):
    chunks = [b" " * 2**20] * 65
    answer = box.request("POST", "actions/", data=b"".join(chunks) if announced else iter(chunks))
    assert answer.status_code == 413 and "64 MiB" in answer.json()["detail"]


def test_a_title_cannot_carry_terminal_controls(server_url):
    for title in ("\x1b[2J", "two\nlines", "last\n"):
        answer = session().post(f"{server_url}/api/v1/sandboxes/", json={"title": title})
        assert (answer.status_code, answer.json()["field"]) == (400, "title")


@pytest.mark.parametrize("path", ["/", "/s/abc/", "/api/v1/docs/"])
def test_pages_allow_no_inline_script_no_framing_and_no_referer(server_url, path):
    headers = session().get(server_url + path).headers
    policy = headers["Content-Security-Policy"]
    assert "script-src 'self';" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert headers["Referrer-Policy"] == "no-referrer"


def test_the_docs_page_loads_everything_from_this_server(server_url):
    http = session()
    links = re.findall(r'(?:src|href)="([^"]+)"', http.get(f"{server_url}/api/v1/docs/").text)
    assert len(links) >= 4
    for link in links:
        assert link.startswith("/") and http.get(server_url + link).ok, link
