import os
import tempfile
from pathlib import Path

import django
import pytest

from sandbox.home import use_settings
from tests.live import Client, Server


def pytest_configure(config):
    """Whatever the shell has configured, tests touch only folders of their own."""
    for variable in ("DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "KUBESANDBOX_HOSTS"):
        os.environ.pop(variable, None)
    folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    config.add_cleanup(folder.cleanup)
    use_settings(Path(folder.name))
    django.setup()


@pytest.fixture(scope="session")
def server_url(tmp_path_factory):
    """A real `kubesandbox serve`, or the running server that KUBESANDBOX_TEST_URL names."""
    if url := os.environ.get("KUBESANDBOX_TEST_URL"):
        yield url
        return
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server.url


@pytest.fixture
def box(server_url):
    """A client of a new, empty sandbox."""
    return Client.create(server_url)
