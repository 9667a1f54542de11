import pytest
from hypothesis import HealthCheck, settings

from support.cli import Cli

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path)
