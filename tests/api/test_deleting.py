from concurrent.futures import ThreadPoolExecutor

from tests.live import Client, eventually
from tests.manifests import crash_loop, deployment, node


def test_a_fork_stays_whole_when_its_source_is_deleted(box):
    box.act(apply=[node(), deployment()])
    box.run()
    fork = box.fork()
    before = fork.objects("Pod"), fork.get("events/"), fork.request("GET", "export/").text

    assert box.request("DELETE", "").status_code == 204

    assert [box.using(each).request("GET", "").status_code for each in (box.token, box.view_token)] == [
        401
    ] * 2
    assert (fork.objects("Pod"), fork.get("events/"), fork.request("GET", "export/").text) == before
    fork.act(delete={"selector": "app=web"})
    fork.run()
    fork.call("POST", "undo/")
    assert fork.fork().names("Pod") == [each["metadata"]["name"] for each in before[0]]


def test_whoever_waits_for_a_run_is_told_that_the_sandbox_has_gone(box):
    box.act(apply=[node(), *(crash_loop(f"crasher-{n}") for n in range(20))])
    waiter = Client(box.server_url, box.id, box.token)
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(waiter.request, "POST", "run/", json={"seconds": 30_000_000, "wait": True})
        eventually(lambda: box.get()["now"])
        assert box.request("DELETE", "").status_code == 204
        assert waiting.result().status_code == 401
