import re

import pytest

from tests.live import Client, session


@pytest.fixture(scope="module")
def calls(server_url):
    """Every call on a sandbox that the schema knows of."""
    paths = session().get(f"{server_url}/api/v1/schema/?format=json").json()["paths"]
    prefix = "/api/v1/sandboxes/{id}/"
    calls = [
        (method.upper(), re.sub(r"\{\w+\}", "1", path.removeprefix(prefix)))
        for path, methods in paths.items()
        if path.startswith(prefix)
        for method in methods
    ]
    assert len(calls) >= 13
    return calls


def test_no_call_works_without_one_of_the_sandboxs_own_tokens(box, calls, server_url):
    stranger = box.using(Client.create(server_url).token)
    for method, path in calls:
        assert session().request(method, box.url + path).status_code == 401, path
        assert stranger.request(method, path).status_code == 401, path


def test_a_view_token_is_refused_exactly_the_calls_that_change_the_sandbox(box, calls):
    viewer = box.using(box.view_token)
    refused = {call for call in calls if viewer.request(*call, json={}).status_code == 403}
    assert refused == {
        *[("POST", path) for path in ("actions/", "files/", "run/", "fix/", "rewind/", "undo/")],
        ("DELETE", "runs/1/"),
        *[("POST", path) for path in ("challenge/", "view-tokens/")],
        *[("PUT", path) for path in ("playback/", "lesson/", "lesson/place/")],
    }
    assert not viewer.get()["canEdit"]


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
