import pytest

from sandbox import sandboxes
from sandbox.store import engines


@pytest.fixture
def sandbox(transactional_db):
    """A stored sandbox. No worker runs unless a test starts one, so tests can deliver slices themselves."""
    engines.forget_all()
    return sandboxes.create()
