import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection

from api.rest.throttles import MOST_UNENDED_RUNS
from sandbox import runs
from sandbox.models import Run
from sandbox.store import tokens
from sandbox.store.turns import locked, reading
from tests.store.driving import stored


def test_runs_queue_only_so_far(sandbox, client):
    def ask():
        url, token = f"/api/v1/sandboxes/{sandbox.id}/run/", tokens.mint(sandbox, can_edit=True)
        headers = {"Authorization": f"Bearer {token}"}
        return client.post(url, {"seconds": 1}, "application/json", headers=headers).status_code

    Run.objects.bulk_create(
        Run(sandbox=sandbox, request={"seconds": 1}, queued_at=0) for _ in range(MOST_UNENDED_RUNS - 1)
    )
    assert [ask(), ask()] == [202, 429]


def test_a_run_that_has_had_its_share_of_work_fails_and_says_why(sandbox):
    run = Run.objects.create(sandbox=sandbox, request={"seconds": 1}, queued_at=0, slices=3600)
    runs.advance(sandbox.id, run.id, run.slices)
    run.refresh_from_db()
    assert run.state == "failed" and "over 15 minutes of work" in run.error


@pytest.mark.parametrize("wait", [locked, reading])
def test_a_crowd_that_waits_for_one_sandbox_leaves_connections_for_the_others(sandbox, wait):
    crowd = 20  # more than PostgreSQL's pool holds
    arrived = threading.Semaphore(0)

    def call():
        with closing(connection):
            stored(sandbox)  # as checking a token does
            arrived.release()
            with wait(sandbox.id):
                pass

    with ThreadPoolExecutor(crowd) as threads, locked(sandbox.id):
        calls = [threads.submit(call) for _ in range(crowd)]
        assert all(arrived.acquire(timeout=5) for _ in calls)
    assert not any(each.exception() for each in calls)
