import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import django
import pytest

from sandbox.home import use_settings
from sandbox.tuning import collect_seldom
from tests.deployment import Deployment, lacking
from tests.live import Client, Server

_SETTINGS = ("HOSTS", "HTTPS", "LOG", "METRICS")
_deployment = pytest.StashKey[Deployment]()


def pytest_addoption(parser):
    parser.addoption(
        "--shared", action="store_true", help="test on PostgreSQL and Redis, in place of the one process"
    )


def pytest_configure(config):
    """Whatever the shell has configured, tests touch only folders and databases of their own."""
    collect_seldom()
    for variable in ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE"):
        os.environ.pop(variable, None)
    for name in _SETTINGS:
        os.environ.pop(f"KUBESANDBOX_{name}", None)
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    use_settings(Path(folder.name))
    if config.getoption("shared"):
        if reason := lacking():
            raise pytest.UsageError(reason)
        stack = ExitStack()
        config.add_cleanup(stack.close)
        deployment = config.stash[_deployment] = stack.enter_context(Deployment(webs=1, workers=2))
        # For tests that use the store in this process. Django makes them a database of their own there.
        os.environ["DATABASE_URL"] = deployment.postgres.url
    django.setup()
    os.environ.pop("DATABASE_URL", None)


@pytest.fixture(scope="session")
def server_url(tmp_path_factory, pytestconfig):
    """A real `kubesandbox serve`, or the running server that KUBESANDBOX_TEST_URL names."""
    if url := os.environ.get("KUBESANDBOX_TEST_URL"):
        yield url
        return
    if deployment := pytestconfig.stash.get(_deployment, None):
        yield deployment.urls[0]
        return
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server.url


@pytest.fixture
def box(server_url):
    """A client of a new, empty sandbox."""
    return Client.create(server_url)
