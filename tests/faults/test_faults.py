"""The shared deployment: two web processes and two workers, on real PostgreSQL and Redis."""

import subprocess
from types import SimpleNamespace

import pytest

from tests.deployment import SERVICES, Deployment, find_program, lacking
from tests.faults import checks, nemesis, trial
from tests.live import Client, eventually, session
from tests.manifests import deployment as web
from tests.manifests import node, pod

pytestmark = pytest.mark.skipif(lacking() is not None, reason=str(lacking()))


@pytest.fixture(scope="module")
def deployment():
    with Deployment(webs=2, workers=2) as deployment:
        yield deployment


def readiness(deployment):
    answer = session().get(f"{deployment.urls[0]}/readyz")
    return answer.status_code, [part for part, answers in answer.json().items() if not answers]


def test_a_fault_of_each_kind_loses_and_doubles_nothing(deployment):
    with trial.busy_tables(deployment, seed=0) as tables:
        assert nemesis.inflict(deployment, len(nemesis.FAULTS), seed=0).keys() == set(nemesis.FAULTS)
        assert trial.problems_of(deployment, tables) == []
    assert all(writer.acknowledged for table in tables for writer in table.writers)


def test_the_checks_find_what_is_lost_doubled_or_different(deployment):
    box = Client.create(deployment.urls[0])
    for name in ("twice", "twice", "stray"):
        box.act(apply=[pod(name)])
    labels = ["Applied Pod twice", "Applied Pod missing"]
    writer = SimpleNamespace(acknowledged=labels, in_doubt=[], seconds_run=5, forks=[], work=["runs/0/"])
    follower = SimpleNamespace(name="stale", revision=box.get()["revision"], picture={})
    box.fork()
    deployment.postgres.execute("DELETE FROM sandbox_pod WHERE sandbox_id = %s AND name = 'stray'", box.id)
    found = [
        *checks.each_action_once(checks.history_of(box)[1:], [writer]),
        *checks.work_finishes(box, [writer]),
        *checks.each_run_once(box, [writer]),
        *checks.each_fork_once(deployment, box, [writer]),
        *checks.equals_its_replay(box),
        *checks.converge(box, [follower], patience=0),
    ]
    assert [problem.partition(":")[0] for problem in found] == [
        "lost",
        "doubled",
        "never asked for",
        "did not finish",
        "runs of 5 s in all moved the clock by 0.0 s",
        "0 forks were asked for, and 1 made",
        "differs from its replay",
        "did not converge",
    ]


def test_without_redis_the_checks_say_so_and_changes_are_still_taken(deployment):
    def worker_is_healthy():
        _, program, *arguments = SERVICES["worker"]["healthcheck"]["test"]
        command = [find_program(program), *arguments]
        return subprocess.run(command, env=deployment.environment, capture_output=True).returncode == 0

    box = Client.create(deployment.urls[0])
    deployment.redis.stop(kill=True)
    try:
        assert readiness(deployment) == (503, ["broker", "workers"]) and not worker_is_healthy()
        box.act(apply=[node(), web()])
        run = box.call("POST", "run/", json={"until": "settled"})
    finally:
        deployment.redis.start()
    eventually(lambda: readiness(deployment) == (200, []), every=0.1)
    assert worker_is_healthy()
    eventually(lambda: box.get(f"runs/{run['id']}/")["state"] == "finished", every=0.1)


def test_a_dump_taken_while_serving_restores_whole(deployment):
    box = Client.create(deployment.urls[0])
    box.act(apply=[node(), web()])
    box.run()
    before, postgres = (box.objects("Pod"), box.get("history/")), deployment.postgres
    deployment.run(find_program("pg_dump"), postgres.url, "--format", "custom", "--file", "backup.dump")
    box.act(apply=[pod("after-the-backup")])
    for part in (*deployment.webs, *deployment.workers):
        part.stop()
    deployment.run(find_program("dropdb"), "--maintenance-db", postgres.server_url, "kubesandbox")
    deployment.run(find_program("pg_restore"), "--dbname", postgres.server_url, "--create", "backup.dump")
    deployment.start()
    assert (box.objects("Pod"), box.get("history/")) == before
    box.act(apply=[pod("after-the-restore")])
    box.run()
    assert box.phases() == ["Running"] * 4
