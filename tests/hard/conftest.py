import pytest

from bakeoff.loading.tasks import load_tasks


@pytest.fixture(scope="session")
def hard_data(tmp_path_factory):
    return tmp_path_factory.mktemp("hard")


@pytest.fixture(scope="session")
def hard(hard_data):
    return load_tasks(["hard"], hard_data)
