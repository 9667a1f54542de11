import pytest
from candidates.rig import Rig


@pytest.fixture
def rig(cli):
    return Rig(cli)
