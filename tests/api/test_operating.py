"""What an operator relies on: settings, logs, metrics, a full disk and backups."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.deployment import free_port
from tests.live import KUBESANDBOX, PATIENCE, Client, Server, session
from tests.manifests import crash_loop, deployment, node, pod

if sys.platform == "linux":
    import resource

MANAGE = Path(__file__).parents[2] / "manage.py"


def with_settings(command, **variables):
    return subprocess.run(
        command, env=os.environ | variables, capture_output=True, text=True, timeout=PATIENCE
    )


def test_logs_and_metrics_count_requests_by_route_and_hold_no_token(tmp_path, monkeypatch, capfd):
    monkeypatch.setenv("KUBESANDBOX_LOG", "json")
    monkeypatch.setenv("KUBESANDBOX_METRICS", str(port := free_port()))
    with Server(tmp_path) as server:
        box = Client.create(server.url)
        box.run(seconds=1)
        misplaced = (f"k8s/{box.token}/api", f"api/v1/sandboxes/{box.token}/", box.token)
        for path in (f"k8s/{box.id}/api", *misplaced):
            box.request("GET", f"{server.url}/{path}?token={box.token}")
        assert box.request("GET", f"{server.url}/metrics").status_code == 404
        with box.stream() as stream:
            stream.until()
            metrics = session().get(f"http://127.0.0.1:{port}/metrics").text
    log = capfd.readouterr().err
    assert box.token[:12] not in log + metrics
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    run_route = "/api/v1/sandboxes/<slug:id>/run/"
    seen = [(line["route"], line["status"], line["sandbox"]) for line in lines if "route" in line]
    assert seen[1:4] == [(run_route, 200, box.id), ("/k8s/", 200, box.id), ("/k8s/", 401, None)]
    values = {
        (sample.name.removeprefix("kubesandbox_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(metrics)
        for sample in family.samples
    }
    assert values["requests_total", "GET", "other", "404"] == 2
    assert values["requests_total", "POST", run_route, "200"] == values["task_seconds_count", "run"] == 1
    assert values["sandboxes",] == values["streams",] == values["database_up",] == 1


def test_behind_a_proxy_only_the_health_checks_answer_without_tls(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBESANDBOX_HTTPS", "1")
    http = session()
    with Server(tmp_path) as server:
        plain = http.get(f"{server.url}/api/v1/lessons/", allow_redirects=False)
        assert (plain.status_code, plain.headers["Location"][:6]) == (301, "https:")
        assert http.get(f"{server.url}/readyz").json() == {"database": True, "broker": True, "workers": True}
        http.headers["X-Forwarded-Proto"] = "https"
        page, embedded = (http.get(f"{server.url}/{way}/abc/").headers for way in ("s", "embed"))
    assert "max-age" in page["Strict-Transport-Security"]
    assert page["X-Frame-Options"] == "DENY" and "X-Frame-Options" not in embedded


def test_djangos_deployment_checks_pass_with_https():
    command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    result = with_settings(command, KUBESANDBOX_HTTPS="1")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("variable", ["KUBESANDBOX_HTTPS", "KUBESANDBOX_METRICS"])
def test_a_bad_setting_is_named(variable):
    result = with_settings([KUBESANDBOX, "serve", "--port", "0", "--no-browser"], **{variable: "please"})
    assert result.returncode == 1 and result.stderr.startswith(f"Error: {variable} must be")


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_refuses_changes_and_loses_nothing(tmp_path):
    def allow_files_of(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Server(tmp_path) as server:
        box = Client.create(server.url)
        box.act(apply=[node(), *(crash_loop(f"crasher-{number}") for number in range(50))])
        names, run = box.names("Pod"), box.call("POST", "run/", json={"seconds": 30_000_000})
        allow_files_of(1)
        refused = box.request("POST", "actions/", json={"apply": [pod("refused")]})
        assert refused.status_code == 503 and "disk may be full" in refused.json()["detail"]
        assert box.names("Pod") == names
        allow_files_of(resource.RLIM_INFINITY)
        box.call("DELETE", f"runs/{run['id']}/")
        box.act(apply=[pod("later")])
        box.run(seconds=1)
        server.stop(kill=True)
        box.server_url = server.start().url
        assert box.names("Pod") == [*names, "later"]


def test_a_backup_of_a_running_server_is_served_whole(tmp_path):
    (restored := tmp_path / "restored").mkdir()
    with Server(tmp_path) as server:
        box = Client.create(server.url)
        box.act(apply=[node(), deployment()])
        box.run()
        before = box.objects("Pod"), box.get("history/")
        backup = ["sandboxes.sqlite3", "VACUUM INTO 'restored/sandboxes.sqlite3'"]
        subprocess.run([sys.executable, "-m", "sqlite3", *backup], cwd=tmp_path, check=True)
    with Server(restored) as server:
        box.server_url = server.url
        assert (box.objects("Pod"), box.get("history/")) == before
        assert box.call("POST", "undo/", json={}) and not box.names("Pod")
