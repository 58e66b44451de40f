import pytest


@pytest.fixture
def sandbox(transactional_db):
    """A stored sandbox. No worker runs unless a test starts one, so tests can deliver slices themselves."""
    from sandbox import sandboxes, slices  # pytest may read this file before Django is set up

    slices.stopping.clear()  # an earlier test may have stopped a worker
    return sandboxes.create()
