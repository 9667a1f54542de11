import pytest

from support.small_shop import write_shop


@pytest.fixture
def shop(cli):
    return write_shop(cli.folder)
