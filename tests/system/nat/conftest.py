from contextlib import closing

import pytest

from tests.support.nat.lab import Lab, NoNamespaces
from tests.support.processes import Room


@pytest.fixture
def lab():
    """The lab, with a first home ready as `lab.first`."""
    with closing(Lab()) as lab:
        try:
            lab.open()
            lab.first = lab.home()
        except NoNamespaces as reason:
            pytest.skip(f"cannot make network namespaces here: {reason}")
        yield lab


@pytest.fixture
def room(lab, tmp_path):
    """Closed before the lab, whose namespaces its players are in."""
    with Room(tmp_path) as room:
        yield room
