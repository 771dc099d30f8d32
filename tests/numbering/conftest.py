import pytest


@pytest.fixture
def server(adrs, tmp_path):
    return adrs.clone(tmp_path / "server.git", "--bare")
