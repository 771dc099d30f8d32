import os

import pytest

from released import world as worlds

_built = {}


@pytest.fixture
def release():
    """Whose stored state a test gets, unless it is parametrized over this name."""
    return worlds.LATEST


@pytest.fixture
def world(release, tmp_path, tmp_path_factory, monkeypatch):
    """The projects as the release left them. The repositories are built once, but under a test's isolation."""
    place = tmp_path.resolve() / "world"
    for name in [name for name in os.environ if name.startswith(worlds.CI_VARIABLES)]:
        monkeypatch.delenv(name)
    for name, value in worlds.settings(place).items():
        monkeypatch.setenv(name, value)
    if release not in _built:
        untouched = tmp_path_factory.mktemp("untouched")
        worlds.build(untouched, release)
        worlds.restore_claim_chain(untouched, release)
        _built[release] = untouched
    return worlds.World(place, _built[release], release)


@pytest.fixture
def shop(world):
    return world.open("shop")


@pytest.fixture
def kiosk(world):
    return world.open("kiosk")
