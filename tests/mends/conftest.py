import pytest


@pytest.fixture(autouse=True)
def _mends_are_tried(_with_trials):
    """These tests are about the trials that the others do without."""
