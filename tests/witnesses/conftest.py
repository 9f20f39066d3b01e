import pytest
from flint import ctx


@pytest.fixture(scope="module")
def many_bits():
    """For tests that call a method directly, with no trial to set the precision of its balls."""
    with ctx.workprec(256):
        yield
