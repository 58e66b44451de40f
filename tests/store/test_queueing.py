from api.rest.throttles import MOST_UNENDED_RUNS
from sandbox import runs
from sandbox.models import Run
from sandbox.store import tokens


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
