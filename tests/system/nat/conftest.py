from contextlib import closing

import pytest

from tests.support.nat.lab import Lab, NoNamespaces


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
