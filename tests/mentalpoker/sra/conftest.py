import pytest

from mentalpoker.sra.group import standard_group
from tests.support.sra.small import small_group


@pytest.fixture(params=[small_group, standard_group], ids=["small", "standard"])
def group(request):
    return request.param()
