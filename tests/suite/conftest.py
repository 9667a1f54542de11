import pytest

from bakeoff.loading.tasks import load_tasks


@pytest.fixture(scope="session")
def suite_data(tmp_path_factory):
    return tmp_path_factory.mktemp("suite")


@pytest.fixture(scope="session")
def suite(suite_data):
    return load_tasks(["suite"], suite_data)
