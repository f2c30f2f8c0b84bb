import pytest

from tests.support.compat.inside import each_proof_checked_once


@pytest.fixture(autouse=True, scope="module")
def _proofs():
    with each_proof_checked_once():
        yield
