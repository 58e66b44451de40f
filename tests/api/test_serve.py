"""The server as a process: starting, stopping, and what it leaves in its folder."""

import base64
import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from sandbox.home import DEFAULT_PORT
from tests.live import KUBESANDBOX, PATIENCE, Client, Server, eventually
from tests.manifests import crash_loop, deployment, manifest, node

MANAGE = [sys.executable, Path(__file__).parents[2] / "manage.py"]


def kubesandbox(*arguments):
    return subprocess.run([KUBESANDBOX, *arguments], capture_output=True, text=True, timeout=PATIENCE)


@pytest.mark.parametrize("kill", [False, True], ids=["stopped", "killed"])
def test_stopping_and_starting_loses_nothing_and_resumes_runs(tmp_path, kill):
    with Server(tmp_path) as server:
        quiet, busy, playing = (Client.create(server.url) for _ in range(3))
        quiet.act(apply=[node(), deployment()])
        quiet.run()
        before = quiet.objects("Pod"), quiet.get("picture/"), quiet.get("events/")
        playing.play()
        busy.act(apply=[node(), *(crash_loop(f"crasher-{number}") for number in range(50))])
        path = f"runs/{busy.call('POST', 'run/', json={'seconds': 30_000_000})['id']}/"
        eventually(lambda: busy.get(path)["state"] == "running")

        server.stop(kill=kill)
        quiet.server_url = busy.server_url = playing.server_url = server.start().url

        assert (quiet.objects("Pod"), quiet.get("picture/"), quiet.get("events/")) == before
        assert not playing.get()["playback"]["playing"]
        resumed_from = busy.get(path)["now"]
        eventually(lambda: busy.get(path)["now"] > resumed_from)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_a_caller_waiting_for_a_run_is_answered_when_the_server_stops(tmp_path):
    with Server(tmp_path) as server, ThreadPoolExecutor() as pool:
        box = Client.create(server.url)
        box.act(apply=[node(), *(crash_loop(f"crasher-{number}") for number in range(50))])
        goal = {"seconds": 30_000_000, "wait": True}
        waiting = pool.submit(box.using(box.token).request, "POST", "run/", json=goal)
        eventually(lambda: box.get()["now"])
        server.stop()
    assert (waiting.result().status_code, waiting.result().json()["state"]) == (202, "running")


def test_neither_a_secrets_value_nor_a_token_is_in_the_data_folder(tmp_path):
    value = "correct-horse-battery"
    encoded = base64.b64encode(value.encode()).decode()
    secret = manifest("v1", "Secret", "login", data={"password": encoded}, stringData={"again": value})
    last_applied = {"kubectl.kubernetes.io/last-applied-configuration": json.dumps(secret)}
    with Server(tmp_path) as server:
        box = Client.create(server.url)
        box.act(apply=[secret, manifest("v1", "ConfigMap", "plain", data={"colour": "ultramarine"})])
        box.act(apply=json.dumps({**secret, "metadata": {"name": "copy", "annotations": last_applied}}))
        box.act(patch={"kind": "secrets", "name": "login", "patch": {"stringData": {"third": value}}})
        box.run()
        assert box.fork().names("Secret") == ["copy", "login"]
        server.stop(kill=True)  # leaves the write-ahead log as it is
    stored = b"".join(path.read_bytes() for path in tmp_path.iterdir())
    assert b"ultramarine" in stored
    for hidden in (value, encoded, box.token, box.view_token):
        assert hidden.encode() not in stored


def test_list_mints_a_working_link_to_each_sandbox(tmp_path):
    assert "no sandboxes" in kubesandbox("list", "--data-dir", tmp_path).stdout
    with Server(tmp_path) as server:
        box = Client.create(server.url, title="Monday's class")
        heading, link = kubesandbox("list", "--data-dir", tmp_path).stdout.splitlines()
        page, token = link.strip().split("#token=")
        assert heading.endswith("Monday's class") and page == f"{server.url}/s/{box.id}/"
        assert token != box.token and box.using(token).get()["canEdit"]


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = kubesandbox("serve", "--port", str(port), "--data-dir", tmp_path, "--no-browser")
    assert result.returncode == 1 and f"Port {port} is in use" in result.stderr


def test_a_second_server_on_a_folder_points_to_the_first(tmp_path):
    with Server(tmp_path) as server:
        result = kubesandbox("serve", "--port", "0", "--data-dir", tmp_path, "--no-browser")
    assert result.returncode == 1 and f"already serving this data folder, at {server.url}/" in result.stderr


def test_with_no_port_given_the_next_free_one_is_taken(tmp_path):
    with ExitStack() as stack:
        with suppress(OSError):  # taken already is as good
            stack.enter_context(socket.create_server(("127.0.0.1", DEFAULT_PORT)))
        server = Server(tmp_path).start("--host", "127.0.0.1")
        stack.callback(server.stop)
        assert int(server.url.rpartition(":")[2]) > DEFAULT_PORT


def test_runserver_serves_the_stream_and_runs_the_worker(tmp_path, monkeypatch):
    monkeypatch.setenv("KUBESANDBOX_DATA_DIR", str(tmp_path))
    command = [*MANAGE, "runserver", "--noreload", "--skip-checks", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            box = Client.create(process.stdout.readline().split()[2].rstrip("/"))
            with box.stream() as stream:
                box.run(seconds=3)
                assert stream.until(lambda message: message["picture"].get("now"))["picture"]["now"] == 3000
        finally:
            process.terminate()
