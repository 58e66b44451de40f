"""Limits on the calls that leave something behind: a sandbox, or a run in its queue."""

from typing import Any

from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from api import limits
from sandbox import runs
from sandbox.models import Sandbox
lazy from api.rest import changes  # DRF imports its throttles while it defines the views' base class

MOST_UNENDED_RUNS = 100


class RoomForMore(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if request.method == "POST" and isinstance(view, changes.Sandboxes | changes.Fork):
            _check_sandboxes(request.META.get("REMOTE_ADDR", ""))
        elif request.method == "POST" and isinstance(view, changes.Runs):
            _check_runs(view.sandbox)
        return True


def _check_sandboxes(address: str) -> None:
    if wait := limits.NEW_SANDBOXES.wait_for(address):
        raise Throttled(
            wait,
            f"One address may make {limits.NEW_SANDBOXES.most:,} sandboxes an hour "
            "(KUBESANDBOX_SANDBOXES_PER_HOUR).",
        )
    if Sandbox.objects.count() >= limits.MOST_SANDBOXES:
        raise Throttled(
            detail=f"This server holds {limits.MOST_SANDBOXES:,} sandboxes, which is its limit "
            "(KUBESANDBOX_MOST_SANDBOXES). Delete one, or ask whoever runs it."
        )


def _check_runs(sandbox: Sandbox) -> None:
    if runs.unended(sandbox.id).count() >= MOST_UNENDED_RUNS:
        raise Throttled(detail=f"{MOST_UNENDED_RUNS} runs are already waiting. Wait for one, or cancel one.")
