import gc
import weakref
from datetime import timedelta
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.utils import timezone

from sandbox import deleting, runs, sandboxes
from sandbox.formats.actions import read_action
from sandbox.models import Sandbox, Token
from sandbox.store import tokens
from sandbox.store.turns import reading
from sandbox.store.watch_cache import cache_of
from tests.manifests import deployment, node, pod, quota

pytestmark = pytest.mark.usefixtures("transactional_db")


def delete_unused(*options):
    call_command("delete_unused", *options, stdout=(printed := StringIO()))
    return printed.getvalue()


def last_used(days_ago, title):
    sandbox, then = sandboxes.create(title=title), timezone.now() - timedelta(days=days_ago)
    secret = tokens.mint(sandbox, can_edit=False)
    Sandbox.objects.filter(id=sandbox.id).update(created=then - timedelta(days=100))
    Token.objects.filter(sandbox=sandbox).update(used=then)
    return sandbox.id, secret


def test_deleting_leaves_no_row_behind(sandbox):
    tokens.mint(sandbox, can_edit=True)
    sandboxes.act(sandbox.id, read_action({"apply": [node(), pod(), deployment(), quota(pods=9)]}))
    runs.start(sandbox, {"seconds": 1})
    deleting.delete(sandbox.id)
    assert [model for model in apps.get_app_config("sandbox").get_models() if model.objects.exists()] == []


def test_deleting_lets_go_of_the_engine_and_the_watch_cache(sandbox):
    with reading(sandbox.id) as (_, sim):
        held = [weakref.ref(sim), weakref.ref(cache_of(sandbox))]
    del sim
    deleting.delete(sandbox.id)
    gc.collect()
    assert [each() for each in held] == [None, None]


def test_only_sandboxes_that_nobody_has_used_for_so_long_are_deleted():
    sandboxes.create(title="never opened")
    last_used(29, "recent")
    abandoned, _ = last_used(31, "abandoned")
    assert tokens.find(*last_used(31, "reopened"))

    assert delete_unused("--days=30", "--dry-run") == f"{abandoned}  abandoned\nWould delete: 1\n"
    assert delete_unused("--days=30") == f"{abandoned}  abandoned\nDeleted: 1\n"
    assert sorted(Sandbox.objects.values_list("title", flat=True)) == ["never opened", "recent", "reopened"]


@pytest.mark.parametrize("options", [[], ["--days=0"]])
def test_there_is_no_way_to_delete_everything_by_accident(options):
    with pytest.raises(CommandError, match="--days"):
        delete_unused(*options)
